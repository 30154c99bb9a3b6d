// SearchSorted. tests/numpy compares it with NumPy over dtypes, views and sizes.

#include <cmath>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

using Positions = std::vector<std::int64_t>;

TEST_CASE("in a search the zeros are equal, and NaN is last") {
  const Array sorted = upload<float>({-1, 0.0F, -0.0F, INFINITY, -NAN, NAN});
  const Array values = upload<float>({-0.0F, 0.0F, INFINITY, -NAN});
  CHECK(holds(searchsorted(sorted, values), Positions{1, 1, 3, 4}));
  CHECK(holds(searchsorted(sorted, values, Side::right), Positions{3, 3, 4, 6}));
  CHECK(holds_one<std::int64_t>(searchsorted(sorted, 0.5), 3));
}

TEST_CASE("a search may be written over either input") {
  const Array x = upload<std::int64_t>({10, 20, 30});
  searchsorted_into(x, upload<int>({35, 25, 15}), x);
  CHECK(holds(x, Positions{3, 2, 1}));
  searchsorted_into(upload<int>({1, 1, 2}), x, x);
  CHECK(holds(x, Positions{3, 2, 0}));
}

TEST_CASE("a search refuses bad arguments") {
  const Array x = upload<int>({1, 2});
  CHECK(fails([&] { searchsorted(x.reshape({1, 2}), x); }, {"SearchSorted", "sorted", "(1, 2)"}));
  CHECK(fails([&] { searchsorted(x, x, static_cast<Side>(2)); }, {"side is 2"}));
  CHECK(fails([&] { searchsorted_into(x, 1, x); }, {"into", "(2,)"}));
}

TEST_CASE("a captured search sees the sorted array as it is at each replay") {
  const Stream stream = Stream::create(device());
  const Array sorted = from_host<int>(stream, {1, 3, 5});
  const std::int64_t count = GENERATE(3, 1 << 18);
  const Array values = full<int>(stream, count, 4);
  Array positions;
  const Graph graph = capture(stream, [&] { positions = searchsorted(sorted, values); });
  graph.launch();
  CHECK(holds(positions, Positions(count, 2)));
  sorted.assign(sorted * 2);
  graph.launch();
  CHECK(holds(positions, Positions(count, 1)));
}

TEST_CASE("positions go past 2^32") {
  constexpr std::int64_t k_length = (1LL << 32) + 3;
  const Array sorted = upload<int>({7}).broadcast_to(k_length);
  const Array values = upload<int>({6, 7, 8});
  CHECK(holds(searchsorted(sorted, values), Positions{0, 0, k_length}));
  CHECK(holds(searchsorted(sorted, values, Side::right), Positions{0, k_length, k_length}));
}

}  // namespace weft::test
