// Segmented reductions and scans, and runs of keys.

#include <algorithm>
#include <limits>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

using Longs = std::vector<std::int64_t>;

constexpr float k_infinity = std::numeric_limits<float>::infinity();
constexpr float k_nan = std::numeric_limits<float>::quiet_NaN();

/** The offsets must start at 0, and end at the length. */
void check_segments(const Longs& offsets) {
  const auto values = noise<std::int8_t>(offsets.back());
  Longs totals;
  Longs running(values.size());
  std::vector<std::int8_t> later_maxima(values.size());
  for (std::size_t segment = 0; segment + 1 < offsets.size(); ++segment) {
    std::int64_t total = 0;
    std::int8_t largest = -128;
    for (std::int64_t i = offsets[segment], j = offsets[segment + 1] - 1; j >= offsets[segment];
         ++i, --j) {
      running[i] = total += values[i];
      later_maxima[j] = largest;
      largest = std::max(largest, values[j]);
    }
    totals.push_back(total);
  }
  const Array x = upload(values);
  const Array cuts = upload(offsets);
  CHECK(holds(segmented_reduce(Reduction::sum, x, cuts), totals));
  CHECK(holds(segmented_scan(Reduction::sum, x, cuts), running));
  CHECK(holds(segmented_scan(Reduction::max, x, cuts, 0, ScanOptions().exclusive().reversed()),
              later_maxima));
}

}  // namespace

TEST_CASE("a NaN stays in its segment, and an empty segment gives the identity") {
  const Array x = upload<float>({9, 1, 2, k_nan, 4, 5, 9});
  const Array offsets = upload<std::uint8_t>({1, 3, 3, 5, 6});
  const auto reduced = [&](Reduction reduction, const ReduceOptions& options = {}) {
    return segmented_reduce(reduction, x, offsets, 0, options);
  };
  CHECK(holds<float>(reduced(Reduction::sum), {3, 0, k_nan, 5}));
  CHECK(holds<float>(reduced(Reduction::prod), {2, 1, k_nan, 5}));
  CHECK(holds<float>(reduced(Reduction::min), {1, k_infinity, k_nan, 5}));
  CHECK(holds<float>(reduced(Reduction::max, ReduceOptions().skip_nan()), {2, -k_infinity, 4, 5}));
  CHECK(holds<float>(reduced(Reduction::mean, ReduceOptions().skip_nan()), {1.5, k_nan, 4, 5}));
  CHECK(holds(reduced(Reduction::argmax), Longs{2, -1, 3, 5}));
  CHECK(holds<bool>(reduced(Reduction::any), {true, false, true, true}));
  CHECK(holds<float>(segmented_scan(Reduction::sum, x, offsets), {9, 1, 3, k_nan, k_nan, 5, 9}));
}

TEST_CASE("the extremes of an empty segment of integers are the dtype's") {
  const Array x = upload<std::int16_t>({5});
  const Array offsets = upload<int>({0, 0, 1});
  CHECK(holds<std::int16_t>(segmented_reduce(Reduction::min, x, offsets), {INT16_MAX, 5}));
  CHECK(holds<std::int16_t>(segmented_reduce(Reduction::max, x, offsets), {INT16_MIN, 5}));
}

TEST_CASE("there may be no segments, or no elements") {
  CHECK(holds<float>(segmented_reduce(Reduction::sum, upload<float>({1}), upload<int>({1})), {}));
  CHECK(holds<int>(
      segmented_reduce(Reduction::min, empty<int>(device(), {0, 2}), upload<int>({0, 0}), 0),
      {2147483647, 2147483647}, {1, 2}));
}

TEST_CASE("segments may end on either side of each tile and part", "[large]") {
  const std::int64_t edge = GENERATE(1, 16, 32, 1024, 4096, 8192, 65536, 32 * 4096);
  for (const std::int64_t length : {edge, edge + 1, std::max<std::int64_t>(edge - 1, 2)}) {
    CAPTURE(length);
    check_segments(tabulate<std::int64_t>(400'000 / length, [&](auto i) { return i * length; }));
  }
}

TEST_CASE("segments may be very uneven", "[large]") {
  // Enough empty ones in one tile that a GPU searches them, or just too few.
  const std::int64_t empties = GENERATE(16'000, 17'000, 100'000);
  Longs offsets(empties, 0);
  offsets.insert(offsets.end(), {1, 2, 4095});
  offsets.insert(offsets.end(), empties, 4096);
  offsets.insert(offsets.end(), {4097, 1'000'000, 1'000'001});
  offsets.insert(offsets.end(), empties, 1'000'003);
  check_segments(offsets);
}

TEST_CASE("bad offsets are reported once, and touch nothing outside the destination") {
  constexpr std::int64_t k_length = 50'000;
  constexpr std::int64_t k_most = std::numeric_limits<std::int64_t>::max();
  Longs shuffled = noise<std::int64_t>(40'000);
  std::ranges::for_each(shuffled, [](std::int64_t& offset) { offset %= k_length; });
  const Longs offsets =
      GENERATE_COPY(Longs{-1, 5}, Longs{0, k_length + 1}, Longs{0, 30'000, 29'999, k_length},
                    Longs{k_most, -k_most - 1, 7, k_most}, shuffled);
  const bool is_scan = GENERATE(false, true);
  const Array x = ones<float>(device(), k_length);
  const std::int64_t count = is_scan ? k_length : std::ssize(offsets) - 1;
  const LaidOut into(Layout::stepped, counting<float>(count), count);
  const auto call = [&] {
    if (is_scan) {
      segmented_scan_into(Reduction::sum, x, upload(offsets), into.view(), 0,
                          ScanOptions().reversed());
    } else {
      segmented_reduce_into(Reduction::sum, x, upload(offsets), into.view());
    }
    device().synchronize();
  };
  CHECK(fails(call, {"segmented", "offsets"}, ErrorCode::out_of_range));
  CHECK(holds(into.view(), counting<float>(count)));
  CHECK(into.gaps_are_intact());
}

TEST_CASE("a destination may overlap the values or the offsets") {
  const Array x = upload(Longs{0, 2, 2, 4});
  segmented_reduce_into(Reduction::sum, x, x, x.slice(0, {1, 4}));
  CHECK(holds(x, Longs{0, 2, 0, 6}));
  const Array y = upload(Longs{0, 1, 4, 4});
  segmented_scan_into(Reduction::sum, y, y, y);
  CHECK(holds(y, Longs{0, 1, 5, 9}));
}

TEST_CASE("runs take all NaNs as equal, and both zeros, and all true bytes") {
  const Runs runs = run_length_encode(upload<float>({-0.0F, 0, k_nan, -k_nan, 2, 2, 2, 0}));
  CHECK(holds<float>(runs.values, {-0.0F, k_nan, 2, 0}));
  CHECK(holds(runs.counts, Longs{2, 2, 3, 1}));
  CHECK(holds(runs.offsets, Longs{0, 2, 4, 7, 8}));
  const Array bytes = upload<std::uint8_t>({0, 2, 255}).reinterpret(DType::boolean);
  CHECK(holds(run_length_encode(bytes).counts, Longs{1, 2}));

  WeftArray* counts = nullptr;
  check(WeftArray_RunLengthEncode(bytes.get(), nullptr, &counts, nullptr));
  CHECK(holds(Array::adopt(counts), Longs{1, 2}));
}

TEST_CASE("a reduction by key groups neighbours only") {
  const auto [keys, means] = reduce_by_key(Reduction::mean, upload(counting<float>(8), {4, 2}),
                                           upload<int>({7, 7, 3, 7}), 0);
  CHECK(holds<int>(keys, {7, 3, 7}));
  CHECK(holds<float>(means, {1, 2, 4, 5, 6, 7}, {3, 2}));
}

TEST_CASE("a graph reads its offsets at each replay, and refuses to find runs") {
  const Stream stream = Stream::create(device());
  const Array x = ones<int>(stream, 100'000);
  const Array offsets = from_host<int>(stream, {0, 0, 100'000});
  Array totals;
  const Graph graph = capture(stream, [&] {
    CHECK(fails([&] { run_length_encode(x); }, {"WeftArray_RunLengthEncode", "capturing"}));
    CHECK(fails([&] { reduce_by_key(Reduction::sum, x, x); }, {"capturing"}));
    totals = segmented_reduce(Reduction::sum, x, offsets);
  });
  for (const int middle : {70'000, 3}) {
    offsets[1].assign(middle);
    graph.launch();
    CHECK(holds(totals, Longs{middle, 100'000 - middle}));
  }
  offsets[1].assign(-1);
  const auto replay = [&] {
    graph.launch();
    stream.synchronize();
  };
  CHECK(fails(replay, {"offsets"}, ErrorCode::out_of_range));
}

TEST_CASE("segments and runs refuse arguments of the wrong form") {
  const Array x = upload<float>({1, 2, 3, 4});
  const Array offsets = upload<int>({0, 4});
  const auto sums = [&](const Array& cuts, const ReduceOptions& options = {}) {
    segmented_reduce(Reduction::sum, x, cuts, 0, options);
  };
  CHECK(fails([&] { sums(x); }, {"WeftArray_SegmentedReduce", "offsets", "float32"}));
  CHECK(fails([&] { sums(offsets.slice(0, {0, 0})); }, {"offsets", "(0,)"}));
  CHECK(fails([&] { sums(offsets.reshape({1, 2})); }, {"offsets", "(1, 2)"}));
  CHECK(fails([&] { sums(offsets, ReduceOptions().keep_dims()); }, {"KEEP_DIMS"}));
  CHECK(fails([&] { run_length_encode(x.reshape({2, 2})); }, {"1-d"}));
  CHECK(fails([&] { reduce_by_key(Reduction::sum, x, offsets); }, {"keys", "(2,)", "(4,)"}));

  auto* keys = const_cast<WeftArray*>(x.get());
  CHECK(
      fails(WeftArray_ReduceByKey(WEFT_REDUCTION_SUM, x.get(), x.get(), 0, nullptr, &keys, nullptr),
            {"out is NULL"}));
  CHECK(keys == nullptr);
}

}  // namespace weft::test
