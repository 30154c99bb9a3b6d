// Histograms and BinCount. tests/numpy compares them with NumPy over dtypes, views and sizes.

#include <cmath>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

namespace {

using Counts = std::vector<std::int64_t>;

/** Whether a call, or the wait after it, reports a value out of range. */
Outcome reports(const std::function<void()>& call, const Words& words) {
  const auto call_and_wait = [&] {
    call();
    device().synchronize();
  };
  return fails(call_and_wait, words, ErrorCode::out_of_range);
}

}  // namespace

TEST_CASE("a histogram includes its top edge, and leaves out NaN") {
  CHECK(holds(histogram(upload<float>({0, 1, 2, 4, 4, NAN, 5}), 4, 0, 4), Counts{1, 1, 1, 2}));
  CHECK(holds(histogram(upload<std::int16_t>({-30000, -1, 1, 30000}), 4, -32000, 32000),
              Counts{1, 1, 1, 1}));
}

TEST_CASE("a range of one point is widened by a half each way") {
  CHECK(holds(histogram(upload<double>({2.4, 2.5, 3, 3.5, 3.6}), 2, 3, 3), Counts{1, 2}));
}

TEST_CASE("histograms of nothing are zeros") {
  const Array none = upload<int>({});
  CHECK(holds(histogram(none, 2, 0, 1), Counts{0, 0}));
  CHECK(holds(histogram(none, upload<int>({0, 1})), Counts{0}));
  CHECK(holds(bincount(none, 3), Counts{0, 0, 0}));
  CHECK(holds(bincount(none), Counts{}));
}

TEST_CASE("weights broadcast, and a NaN among them stays in its bin") {
  const Array x = upload<int>({0, 1, 2, 2, 2, 0}, {2, 3});
  CHECK(holds<float>(histogram(x, 3, 0, 3, upload<float>({1, NAN, 4})), {5, NAN, NAN}));
  CHECK(holds<double>(bincount(x, -1, upload<int>({1, 10}, {2, 1})), {11, 1, 21}));
  CHECK(holds<double>(bincount(x, 3, weak_scalar(0.5)), {1, 0.5, 1.5}));
}

TEST_CASE("any byte but 0 is one true, as a value and as a weight") {
  const Array flags = upload<std::uint8_t>({0, 2, 255}).reinterpret(DType::boolean);
  CHECK(holds(bincount(flags), Counts{1, 2}));
  CHECK(holds<double>(bincount(upload<int>({0, 0, 0}), 1, flags), {2}));
}

TEST_CASE("a histogram may be written over its input") {
  const Array x = upload<std::int64_t>({3, 3, 0, 1});
  bincount_into(x, x);
  CHECK(holds(x, Counts{1, 1, 0, 2}));
  const Array edges = upload<std::int64_t>({0, 2, 9});
  histogram_into(x, edges, edges[{0, 2}]);
  CHECK(holds(edges, Counts{3, 1, 9}));
}

TEST_CASE("BinCount names a value outside its length, and changes nothing") {
  const Array counts = zeros<std::int64_t>(device(), 3);
  for (const std::int64_t bad : Counts{-1, 3, (1LL << 32) + 1, INT64_MIN}) {
    CHECK(reports([&] { bincount_into(upload<std::int64_t>({2, bad, 2}), counts); },
                  {"BinCount", std::to_string(bad), "length of 3"}));
    CHECK(holds(counts, Counts{0, 0, 0}));
  }
  CHECK(reports([] { bincount(upload<int>({0}), 0); }, {"BinCount"}));
  CHECK(reports([] { bincount(upload<int>({-5})); }, {"BinCount"}));
  CHECK(reports([] { bincount(upload<std::uint64_t>({UINT64_MAX})); }, {"18446744073709551615"}));
}

TEST_CASE("edges out of order are reported") {
  const Array x = upload<float>({1, 2});
  CHECK(reports([&] { histogram(x, upload<float>({0, 3, 2})); }, {"HistogramEdges", "below"}));
  CHECK(reports([&] { histogram(x, upload<float>({0, NAN})); }, {"HistogramEdges", "NaN"}));
  const Array counts = upload(Counts{7, 7});
  CHECK(reports([&] { histogram_into(x, upload<float>({0, 3, 2}), counts); }, {"HistogramEdges"}));
  CHECK(holds(counts, Counts{7, 7}));
}

TEST_CASE("histograms refuse bad arguments") {
  const Array x = upload<float>({1, 2});
  CHECK(fails([&] { histogram(x, 0, 0, 1); }, {"WeftArray_Histogram", "bins is 0"}));
  CHECK(fails([&] { histogram(x, INT64_MAX, 0, 1); }, {"bins is"}));
  CHECK(fails([&] { histogram(x, 2, 1, 0); }, {"low", "above high"}));
  CHECK(fails([&] { histogram(x, 2, NAN, 1); }, {"finite"}));
  CHECK(fails([&] { histogram(x, 2, 0, 1e39); }, {"finite in float32"}));
  CHECK(fails([&] { histogram(x, 100, 1e7, 1e7 + 8); }, {"too many", "float32"}));
  // Only a look at each of these edges could tell whether they are distinct.
  CHECK(fails([&] { histogram(x.cast<double>(), 1LL << 40, 1, 1 + 0x1p-10); }, {"memory"},
              ErrorCode::out_of_memory));
  CHECK(fails([&] { histogram(x, (1LL << 40) + 1, 0, 1); }, {"1099511627776"}));
  CHECK(fails([&] { histogram(x, (1 << 23) + 1, 1, 2); }, {"too many"}));
  CHECK(fails([&] { histogram(x, 2, 0, 1, upload<float>({1, 2, 3})); }, {"weights", "(3,)"}));
  CHECK(fails([&] { histogram_into(x, 3, 0, 1, x); }, {"into", "(3,)"}));
  CHECK(fails([&] { histogram(x, upload<float>({1})); }, {"edges", "(1,)"}));
  CHECK(fails([&] { bincount(x); }, {"float32", "integers"}));
  CHECK(fails([&] { bincount(upload<int>({1}), -2); }, {"length is -2"}));
}

TEST_CASE("a captured histogram starts from zero at each replay") {
  const Stream stream = Stream::create(device());
  const Array x = from_host<int>(stream, {0, 1, 1});
  Array even;
  Array counts;
  const Graph graph = capture(stream, [&] {
    even = histogram(x, 2, 0, 4);
    CHECK(fails([&] { bincount(x); }, {"WeftArray_BinCount", "capturing"}));
    counts = bincount(x, 3);
  });
  graph.launch();
  x.assign(x + 1);
  graph.launch();
  CHECK(holds(even, Counts{1, 2}));
  CHECK(holds(counts, Counts{0, 1, 2}));
}

TEST_CASE("one bin counts past 2^32", "[large]") {
  constexpr std::int64_t k_count = (1LL << 32) + 3;
  CHECK(holds(bincount(upload<std::uint8_t>({1}).broadcast_to(k_count), 2), Counts{0, k_count}));
}

}  // namespace weft::test
