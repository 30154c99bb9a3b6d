// What fusion stores and keeps alive, and what it does when memory runs out.

#include "tests/api/fusion/fusing.hpp"
#include "tests/api/fusion/hoard.hpp"

namespace weft::test {
namespace {

constexpr std::int64_t k_count = k_mebibyte / sizeof(float);

}  // namespace

TEST_CASE_METHOD(Fusing, "a value that nobody holds is not stored") {
  const Array x = noise_on(stream, k_count);
  Array y;
  CHECK(peak_bytes_of([&] { y = tanh(x * 2 + 1) * x - 3; }) == k_mebibyte);
}

TEST_CASE_METHOD(Fusing, "a value that nobody holds or uses is not computed") {
  const Array x = noise_on(stream, k_count);
  CHECK(kernels_to_finish([&] { static_cast<void>(sum(x * 2 + 1)); }) == 0);
  Array y;
  CHECK(kernels_to_finish([&] {
          y = x + 1;
          static_cast<void>(sum(y[Slice::every(3)]));
        }) == 1);
}

TEST_CASE_METHOD(Fusing, "a value that has a handle is stored by the kernel that computes it") {
  const Array x = noise_on(stream, k_count);
  const std::int64_t before = bytes_in_use();
  const Array middle = x * 2;
  const Array last = middle + 1;
  CHECK(kernels_pending() == 1);
  CHECK(bytes_in_use() - before == 2 * k_mebibyte);
  CHECK(kernels_of([&] { static_cast<void>(middle.to_vector<float>()); }) == 0);
}

TEST_CASE_METHOD(Fusing, "a value that is larger than its sources is not stored for its handle") {
  constexpr int k_points = 1024;
  const Array x = from_host(stream, counting<int>(k_points));
  Array differences;
  Array totals;
  CHECK(peak_bytes_of([&] {
          differences = x.expand_dims(1) - x;
          totals = max(differences, 1);
        }) < k_mebibyte);
  CHECK(holds(totals, counting<int>(k_points)));
  CHECK(peak_bytes_of([&] { x.assign(0); }) < k_mebibyte);
  const auto difference_at = [](std::int64_t i) { return (i / k_points) - (i % k_points); };
  CHECK(holds(differences, tabulate<int>(differences.size(), difference_at), {k_points, k_points}));
}

TEST_CASE_METHOD(Fusing, "with collected handles, a used value is stored at its second use") {
  stream.set_fusion_flags(WEFT_FUSION_AT_ONCE | WEFT_FUSION_COLLECTED_HANDLES);
  const Array x = from_host(stream, counting<int>(k_count));
  const std::int64_t before = bytes_in_use();
  const Array middle = x * 2;
  const Array first = middle + 1;
  CHECK(bytes_in_use() - before == k_mebibyte);
  const Array second = middle + 2;
  CHECK(bytes_in_use() - before == 3 * k_mebibyte);
  x.assign(0);
  CHECK(holds(middle, tabulate<int>(k_count, [](std::int64_t i) { return 2 * i; })));
}

TEST_CASE_METHOD(Fusing,
                 "the call that needs a value reports a lack of memory, and loses nothing") {
  const Array x = from_host(stream, counting<int>(k_count));
  const PoolLimit limit(16 * k_mebibyte);
  const Array y = x * 2 + 1;
  std::vector<Array> hoard = take_all_but(stream, 0);
  std::vector<int> values(k_count);
  const auto read = [&] { y.to_host(values.data(), y.nbytes()); };
  CHECK(fails(read, {"WeftArray_ToHost"}, ErrorCode::out_of_memory));
  CHECK(fails([&] { stream.flush(); }, {"WeftStream_Flush"}, ErrorCode::out_of_memory));
  CHECK(fails([&] { sort_into(x, x); }, {"WeftArray_SortInto"}, ErrorCode::out_of_memory));
  hoard.clear();
  read();
  CHECK(values == tabulate<int>(k_count, [](std::int64_t i) { return (2 * i) + 1; }));
}

TEST_CASE("a program that just fits with fusion off fits with it on") {
  const auto run_on = [](const Stream& stream) {
    Array a = noise_on(stream, k_count);
    Array b = noise_on(stream, k_count, 2);
    for (int round = 0; round < 6; ++round) {
      a = a * 0.5 + b;
      b = b - a;
      a += noise_on(stream, k_count, round);
    }
    return a.to_vector<float>();
  };
  std::vector<float> expected;
  const PoolLimit limit(peak_bytes_of([&] { expected = run_on(stream_with(WEFT_FUSION_OFF)); }));
  const auto flags = GENERATE(as<std::uint64_t>(), 0, WEFT_FUSION_AT_ONCE);
  CHECK((run_on(stream_with(flags)) == expected));
}

TEST_CASE_METHOD(Fusing, "pending work holds a bounded number of steps") {
  Array y = noise_on(stream, 8);
  CHECK(kernels_of([&] {
          for (int step = 0; step < 2000; ++step) {
            y = -y;
          }
        }) > 0);
}

TEST_CASE_METHOD(Fusing, "300 uploads of 4 MiB added to a total stay under 128 MiB", "[large]") {
  const std::vector<float> host(4 * k_count, 1);
  Array total = zeros<float>(stream, host.size());
  const bool is_in_place = GENERATE(false, true);
  CHECK(peak_bytes_of([&] {
          for (int round = 0; round < 300; ++round) {
            const Array part = from_host(stream, host);
            is_in_place ? void(total += part) : void(total = total + part);
          }
        }) < 128 * k_mebibyte);
  CHECK(holds(total, std::vector<float>(host.size(), 300)));
}

TEST_CASE_METHOD(Fusing, "no array of pairs exists") {
  const std::int64_t bodies = on_gpu() ? 100'000 : 3000;
  const std::int64_t room = 2000 * bodies;
  stream.set_fusion_flags(GENERATE(as<std::uint64_t>(), 0, WEFT_FUSION_AT_ONCE));
  const Array x = noise_on(stream, bodies);
  const Array y = noise_on(stream, bodies, 2);
  const auto force_on = [&](const Slice& some) {
    const Array dx = x - x[some].expand_dims(1);
    const Array dy = y - y[some].expand_dims(1);
    const Array inverse = rsqrt(dx * dx + dy * dy + 0.01);
    const Array weight = inverse * inverse * inverse;
    Array force = sum(dx * weight, 1) + sum(dy * weight, 1);
    stream.flush();
    return force;
  };
  const PoolLimit limit(room);
  Array force;
  CHECK(peak_bytes_of([&] { force = force_on(Slice()); }) < room / 10);
  stream.set_fusion_flags(WEFT_FUSION_OFF);
  const Array few = force_on(Slice::until(8));
  CHECK(max(abs(force[Slice::until(8)] - few)).item<double>() <
        1e-4 * max(abs(few)).item<double>());
}

}  // namespace weft::test
