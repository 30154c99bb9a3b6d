// Copies and casts: on a device, to and from the host, and between devices.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "tests/support/driver.hpp"
#include "tests/support/layouts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("every dtype goes to the device and back unchanged") {
  for (const DType dtype : dtypes()) {
    CAPTURE(dtype);
    auto bytes = noise<std::uint8_t>(static_cast<std::int64_t>(3 * 67 * item_size(dtype)));
    if (dtype == DType::boolean) {
      bytes = tabulate<std::uint8_t>(201, [](auto i) { return i % 3 == 0; });
    }
    const Array x = from_host(device(), bytes.data(), bytes.size(), {3, 67}, dtype);
    CHECK(holds_bytes(x, dtype, {3, 67}, bytes.data(), bytes.size()));
    CHECK(holds_bytes(x.copy(), dtype, {3, 67}, bytes.data(), bytes.size()));
  }
}

TEST_CASE("host buffers must have the right size") {
  std::vector<int> buffer{1, 2, 3, 4};
  CHECK(fails([&] { return from_host(device(), buffer, 3); }, {"nbytes", "16", "12"}));
  CHECK(fails([&] { return from_host(device(), buffer, 5); }, {"nbytes", "16", "20"}));

  const Array x = upload<int>({7, 8, 9});
  CHECK(fails([&] { x.to_host(buffer.data(), 11); }, {"capacity", "11", "12"}));
  CHECK(buffer == std::vector{1, 2, 3, 4});
  x.to_host(buffer.data(), 16);
  CHECK(buffer == std::vector{7, 8, 9, 4});
}

TEST_CASE("the caller's buffer is free again when from_host returns") {
  const std::int64_t size = GENERATE(100, 3 * k_mebibyte);
  std::vector<int> buffer = counting<int>(size);
  stall(device().default_stream());
  const Array x = upload(buffer);
  std::ranges::fill(buffer, -1);
  CHECK(holds(x, counting<int>(size)));
}

TEST_CASE("copies go from any layout to any other") {
  const Shape shape = GENERATE(Shape{67, 131}, Shape{3, 33, 5});
  const auto values = noise<float>(size_of(shape));
  for (const Layout from_layout : k_layouts) {
    CAPTURE(shape, from_layout);
    const LaidOut from(from_layout, values, shape);
    CHECK(holds(from.view(), values, shape));
    CHECK(from.view().copy().is_c_contiguous());
    for (const Layout into_layout : k_layouts) {
      CAPTURE(into_layout);
      const LaidOut into(into_layout, noise<float>(size_of(shape), 2), shape);
      into.view().assign(from.view());
      CHECK(holds(into.view(), values, shape));
      CHECK(into.gaps_are_intact());
    }
    const auto others = noise<float>(size_of(shape), 3);
    from.view().assign_from_host(others.data(), from.view().nbytes());
    CHECK(holds(from.view(), others, shape));
    CHECK(from.gaps_are_intact());
  }
}

TEST_CASE("a cast is a new array even to the same dtype") {
  const Array x = upload<int>({1, 2});
  const Array same_dtype = x.cast<int>();
  x.assign(0);
  CHECK(holds<int>(same_dtype, {1, 2}));
}

TEST_CASE("casts from float to integer truncate and saturate") {
  const double infinity = std::numeric_limits<double>::infinity();
  const Array x = upload<double>({1.9, -1.9, 1e30, -1e30, infinity, std::nan("")});
  CHECK(holds<int>(x.cast<int>(), {1, -1, INT32_MAX, INT32_MIN, INT32_MAX, 0}));
  CHECK(holds<std::uint8_t>(x.cast<std::uint8_t>(), {1, 0, 255, 0, 255, 0}));
  CHECK(holds<std::uint64_t>(x.cast<std::uint64_t>(), {1, 0, UINT64_MAX, 0, UINT64_MAX, 0}));
}

TEST_CASE("assign broadcasts and casts freely") {
  const Array into = zeros<std::int8_t>(device(), {2, 2});
  into.assign(upload<float>({1.5, -300}));
  CHECK(holds<std::int8_t>(into, {1, -128, 1, -128}, {2, 2}));
  copy_into(upload<int>({257, 3}, {2, 1}), into);
  CHECK(holds<std::int8_t>(into, {1, 1, 3, 3}, {2, 2}));
  CHECK(fails([&] { into[0].assign(into); }, {"(2, 2)", "(2,)"}));
}

TEST_CASE("large host copies arrive whole", "[large]") {
  // Sizes on both sides of the multiples at which copies are cut into pieces.
  const auto values = noise<std::uint32_t>(40 * k_mebibyte);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data()) + 1;
  for (const std::int64_t size : {k_mebibyte - 1, (4 * k_mebibyte) + 1, 16 * k_mebibyte,
                                  (33 * k_mebibyte) + 7, (160 * k_mebibyte) - 3}) {
    CAPTURE(size);
    const Array x = from_host(device(), bytes, size, size, DType::uint8);
    CHECK(holds_bytes(x, DType::uint8, size, bytes, size));
    // A small download takes another path, so two faults cannot cancel.
    CHECK(holds_bytes(x[Slice::from(-99)], DType::uint8, 99, bytes + size - 99, 99));
    CHECK(holds_bytes(x[{size / 2, (size / 2) + 99}], DType::uint8, 99, bytes + (size / 2), 99));
  }
  const std::int64_t count = 10 * k_mebibyte;
  const auto every_fourth = tabulate<std::uint32_t>(count, [&](auto i) { return values[4 * i]; });
  CHECK(holds(upload(values)[Slice::every(4)], every_fourth));
}

TEST_CASE("copies between the CPU and the device take any layout and dtype") {
  const Device cpu = Device::cpu();
  const Array host = from_host<int>(cpu, {0, 1, 2, 3, 4, 5}, {2, 3});
  const Array there = host.transpose().copy_to(device());
  CHECK(there.device() == device());
  CHECK(holds<int>(there, {0, 3, 1, 4, 2, 5}, {3, 2}));
  const Array back = there[Slice::every(-1)].copy_to(cpu);
  CHECK(back.device() == cpu);
  CHECK(holds<int>(back, {2, 5, 1, 4, 0, 3}, {3, 2}));

  const LaidOut floats(Layout::stepped, noise<float>(6), {2, 3});
  floats.view().assign(host[1]);
  CHECK(holds<float>(floats.view(), {3, 4, 5, 3, 4, 5}, {2, 3}));
  CHECK(floats.gaps_are_intact());
  host.slice(1, Slice::every(-2)).assign(floats.view()(0, Slice::from(1)));
  CHECK(holds<int>(host, {5, 1, 4, 5, 4, 4}, {2, 3}));
}

TEST_CASE("operands on different devices are refused", "[gpu]") {
  const Array here = ones<int>(device(), 2);
  const Array host = ones<int>(Device::cpu(), 2);
  CHECK(fails([&] { return here + host; }, {"cpu", "cuda"}));
  CHECK(fails([&] { negative_into(here, host); }, {"cpu", "cuda"}));
  CHECK(fails([&] { return concat({here, host}); }, {"cpu", "cuda"}));
  CHECK(fails([&] { return here.on(Device::cpu()); }, {"cpu", "cuda"}));
  CHECK(holds<int>(host, {1, 1}));
}

TEST_CASE("pinned arrays belong to the CPU and are ordered with their copies") {
  const Array pinned = empty_pinned<int>(device(), 1000);
  const Array x = empty<int>(device(), 1000);
  CHECK(pinned.device() == Device::cpu());
  CHECK(pinned.is_pinned() == on_gpu());
  CHECK(pinned[{1, 3}].is_pinned() == on_gpu());

  // The upload must read before the CPU writes again.
  pinned.assign(1);
  stall(x.stream());
  x.assign(pinned);
  pinned.assign(2);
  CHECK(holds(x, std::vector<int>(1000, 1)));

  // The download must write before the CPU reads.
  stall(x.stream());
  pinned.assign(x);
  CHECK(holds(pinned + 4, std::vector<int>(1000, 5)));
}

TEST_CASE("pinned memory outlives a copy that is still queued") {
  const Array x = empty<int>(device(), 1000);
  Array pinned = empty_pinned<int>(device(), 1000);
  pinned.assign(1);
  stall(x.stream());
  x.assign(pinned);
  pinned.reset();
  empty_pinned<int>(device(), 1000).assign(2);
  CHECK(holds(x, std::vector<int>(1000, 1)));
}

TEST_CASE("pinned copies do not wait", "[gpu][async]") {
  const Array source = empty_pinned<int>(device(), 1000);
  const Array target = empty_pinned<int>(device(), 1000);
  const Array x = empty<int>(device(), 1000);
  source.assign(3);
  device().synchronize();
  Gate gate(x.stream());
  x.assign(source);
  target.assign(x);
  CHECK_FALSE(x.stream().done());
  gate.open();
  CHECK(holds(target, std::vector<int>(1000, 3)));
}

}  // namespace weft::test
