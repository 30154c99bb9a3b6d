// Indices out of range: how they are named, and that they change no destination.

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

using std::int64_t;

namespace {

/** Whether the work and then a wait report one error between them, with all these words. */
Outcome reports(const Words& words, const std::function<void()>& work) {
  const Outcome outcome = fails(
      [&] {
        work();
        device().synchronize();
      },
      words, ErrorCode::out_of_range);
  device().synchronize();
  return outcome;
}

template <class T>
Words naming(const std::string& operation, T index, int64_t extent) {
  return {operation + " met the index " + std::to_string(index) + ",",
          "extent " + std::to_string(extent)};
}

}  // namespace

TEMPLATE_TEST_CASE("an index out of range is named, and changes nothing", "", std::int8_t,
                   std::int16_t, std::int32_t, std::int64_t, std::uint8_t, std::uint16_t,
                   std::uint32_t, std::uint64_t) {
  using Limits = std::numeric_limits<TestType>;
  // Unsigned, -4 is huge; and the greatest uint64 has the bits of -1.
  const auto bad = GENERATE(as<TestType>(), 3, -4, Limits::max(), Limits::max() / 2 + 1,
                            Limits::is_signed ? Limits::min() : 100);
  CAPTURE(+bad);
  const Array indices = upload<TestType>({2, bad, 0});
  const LaidOut x(Layout::offset, std::vector{10, 11, 12}, 3);
  const Array into = full<int>(device(), 3, -1);
  CHECK(reports(naming("Take", bad, 3), [&] { return take(x.view(), indices); }));
  CHECK(reports(naming("Take", bad, 3), [&] { take_into(x.view(), indices, into); }));
  CHECK(holds<int>(into, {-1, -1, -1}));
  CHECK(reports(naming("Scatter", bad, 3),
                [&] { scatter_into(Scatter::add, 5, {indices}, x.view()); }));
  CHECK(holds<int>(x.view(), {10, 11, 12}));
  CHECK(x.gaps_are_intact());
}

TEST_CASE("each index is checked against its own axis") {
  const Array x = upload(counting<int>(6), {2, 3}) + 1;
  const Array rows = upload<int>({0, -2, 1, 1});
  const Array columns = upload<int64_t>({2, int64_t{1} << 32, -3, 1});
  const Array into = full(device(), 4, -1, GENERATE(DType::int32, DType::float64));
  CHECK(reports(naming("Gather", int64_t{1} << 32, 3),
                [&] { gather_into(x, {rows, columns}, into); }));
  CHECK(reports(naming("Gather", 2, 2), [&] { gather_into(x, {columns[0], rows}, into); }));
  CHECK(holds<int>(into.cast<int>(), {-1, -1, -1, -1}));

  const Array picks = upload<int>({3, 1}, {2, 1});
  CHECK(reports(naming("TakeAlongAxis", 3, 3), [&] { return take_along_axis(x, picks); }));
  CHECK(reports(naming("ScatterAlongAxis", 3, 3),
                [&] { scatter_along_axis_into(Scatter::set, 0, picks, x, 1); }));
  CHECK(holds<int>(x, {1, 2, 3, 4, 5, 6}, {2, 3}));
}

TEST_CASE("a bad index leaves a destination that is also the input") {
  const Array x = upload<int>({2, 9, 0});
  CHECK(reports(naming("Take", 9, 3), [&] { take_into(x, x, x); }));
  CHECK(reports(naming("Scatter", 9, 3), [&] { scatter_into(Scatter::set, x, {x}, x); }));
  CHECK(holds<int>(x, {2, 9, 0}));
}

TEST_CASE("one bad index among many stops every way to scatter") {
  const Scatter how = GENERATE(Scatter::set, Scatter::add, Scatter::max);
  const DType dtype = GENERATE(DType::float16, DType::float32);
  // The last has so many indices that they are checked as they are followed, in a copy.
  const auto [slots, count] = GENERATE(
      table<int64_t, int64_t>({{3, 5000}, {1000, 5000}, {100'000, 5000}, {1000, (1 << 20) + 1}}));
  const bool repeatable = GENERATE(false, true);
  CAPTURE(how, dtype, slots, count, repeatable);
  const Array indices = arange<int64_t>(device(), count) % slots;
  indices[count - 679].assign(slots + 2);
  const Array whole = zeros<float>(device(), 2 * (slots + 3)).cast(dtype);
  const Array into = whole[{0, 2 * slots, 2}];
  const Array values = full(device(), count, 7, dtype);
  for (const Array& destination : {into, whole[{0, slots}]}) {
    CHECK(reports(naming("Scatter", slots + 2, slots), [&] {
      scatter_into(how, values, {indices}, destination, 0, ScatterOptions().repeatable(repeatable));
    }));
  }
  CHECK(holds_one<int64_t>(count_nonzero(whole), 0));
}

TEST_CASE("a bad index is found wherever it lies in a view") {
  const int64_t place = GENERATE(0, 4095, 4096, 69'999);
  const Array x = upload<int>({10, 11, 12});
  const Array stored = zeros<std::int16_t>(device(), {70'000, 2});
  stored.index(1, 1).assign(99);
  stored(place, 0).assign(-4);
  const Array indices = stored.index(1, 0)[Slice::every(-1)].reshape({350, 200}).transpose();
  const Array into = zeros<int>(device(), indices.shape());
  CHECK(reports(naming("Take", -4, 3), [&] { take_into(x, indices, into); }));
  CHECK(reports(naming("Take", -4, 3), [&] { return take(x, indices); }));
  CHECK(holds_one<int64_t>(count_nonzero(into), 0));
}

TEST_CASE("clip and wrap make every index good") {
  using Limits = std::numeric_limits<int64_t>;
  const Array x = upload<int>({10, 11, 12});
  const Array indices = upload<int64_t>({-1, 3, -4, Limits::min(), Limits::max()});
  const Array huge = upload<std::uint64_t>({std::numeric_limits<std::uint64_t>::max()});
  CHECK(holds<int>(take(x, indices, 0, IndexMode::clip), {10, 12, 10, 10, 12}));
  CHECK(holds<int>(take(x, indices, 0, IndexMode::wrap), {12, 10, 12, 11, 11}));
  CHECK(holds<int>(take(x, huge, 0, IndexMode::clip), {12}));
  CHECK(holds<int>(take(x, huge, 0, IndexMode::wrap), {10}));
  scatter_into(Scatter::add, 100, {indices}, x, 0, IndexMode::wrap);
  CHECK(holds<int>(x, {110, 211, 212}));
}

TEST_CASE("an empty axis has no good index") {
  const IndexMode mode = GENERATE(IndexMode::check, IndexMode::clip, IndexMode::wrap);
  const Array x = zeros<std::int8_t>(device(), {0, 2});
  const Array into = ones<std::int8_t>(device(), 2);
  CHECK(reports(naming("Take", 0, 0), [&] { take_into(x, 0, into, 0, mode); }));
  CHECK(holds<std::int8_t>(into, {1, 1}));
  const Scatter how = GENERATE(Scatter::set, Scatter::add);
  CHECK(reports(naming("Scatter", 0, 0), [&] {
    scatter_into(how, 1, {0}, x, 0, ScatterOptions().mode(mode).repeatable());
  }));
}

TEST_CASE("in a graph, a bad index stops its own call and no other") {
  const Stream stream = Stream::create(device());
  const Array x = from_host<int>(stream, {10, 11, 12});
  const Array indices = from_host<int>(stream, {2, 3, 0});
  const Array taken = zeros<int>(stream, 3);
  const Array counts = zeros<double>(stream, 3);
  const Array reversed = zeros<int>(stream, 3);
  const Graph graph = capture(stream, [&] {
    take_into(x, indices, taken);
    bincount_into(indices, counts);
    take_into(x, 2 - arange<int>(stream, 3), reversed);
    taken += 1;
  });
  CHECK(reports({" 3, which is out of range"}, [&] { graph.launch(); }));
  CHECK(holds<int>(taken, {1, 1, 1}));
  CHECK(holds<double>(counts, {0, 0, 0}));
  CHECK(holds<int>(reversed, {12, 11, 10}));

  indices[1].assign(0);
  graph.launch();
  CHECK(holds<int>(taken, {13, 11, 11}));
  CHECK(holds<double>(counts, {2, 0, 1}));
}

}  // namespace weft::test
