// Selection by a mask, and nonzero.

#include <limits>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

using std::int64_t;

TEST_CASE("a mask selects elements, or rows if it has fewer axes") {
  const Array x = upload(counting<int>(12), {3, 2, 2});
  CHECK(holds<int>(select(x, x % 5 == 0), {0, 5, 10}));
  CHECK(holds<int>(select(x, upload<bool>({true, false, true})), {0, 1, 2, 3, 8, 9, 10, 11},
                   {2, 2, 2}));
  CHECK(holds<int>(select(x, upload<bool>({false, true, false, false, true, false}, {3, 2})),
                   {2, 3, 8, 9}, {2, 2}));
  CHECK(holds<int>(select(x, upload<bool>({true}, {})), counting<int>(12), {1, 3, 2, 2}));
  CHECK(holds<int>(select(x, x < 0), {}));
}

TEST_CASE("nonzero gives coordinates or row-major positions") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const Array x = upload<float>({0, nan, -0.0F, 1e-45F, 0, -2}, {2, 3});
  CHECK(holds<int64_t>(nonzero(x), {0, 1, 1, 1, 0, 2}, {2, 3}));
  CHECK(holds<int64_t>(flatnonzero(x), {1, 3, 5}));
  CHECK(holds<int64_t>(flatnonzero(x.transpose()), {1, 2, 5}));
}

TEST_CASE("any byte but 0 is true in a mask") {
  const auto bytes = tabulate<std::uint8_t>(10240, [](int64_t i) { return i % 256; });
  const Array mask = upload(bytes).reinterpret(DType::boolean);
  CHECK(holds(select(upload(bytes), mask),
              tabulate<std::uint8_t>(40 * 255, [](int64_t i) { return (i % 255) + 1; })));
}

TEST_CASE("a selection of fixed capacity drops or pads, and counts all") {
  const Array x = upload<int>({5, 0, 6, 7, 0});
  const Array count = zeros<int64_t>(device(), {});
  const LaidOut small(Layout::stepped, noise<int>(2), 2);
  select_into(x, x > 0, small.view(), count);
  CHECK(holds<int>(small.view(), {5, 6}));
  CHECK(small.gaps_are_intact());
  CHECK(holds_one<int64_t>(count, 3));

  const Array roomy = full<int64_t>(device(), 5, -1);
  flatnonzero_into(x, roomy);
  CHECK(holds<int64_t>(roomy, {0, 2, 3, 0, 0}));

  const Array rows = full<int>(device(), {2, 2}, -1);
  select_into(upload<int>({1, 2, 3, 4}, {2, 2}), upload<bool>({false, true}), rows, count);
  CHECK(holds<int>(rows, {3, 4, 0, 0}, {2, 2}));
  CHECK(holds_one<int64_t>(count, 1));
}

TEST_CASE("a selection may be written over its own input") {
  const Array x = upload(counting<int64_t>(100000));
  select_into(x[Slice::every(-1)], x % 2 == 1, x);
  CHECK(holds(
      x, tabulate<int64_t>(100000, [](int64_t i) { return i < 50000 ? 99998 - (2 * i) : 0; })));
  flatnonzero_into(x, x);
  CHECK(holds(x, tabulate<int64_t>(100000, [](int64_t i) { return i < 49999 ? i : 0; })));
}

TEST_CASE("only selections of fixed capacity are captured") {
  const Stream stream = Stream::create(device());
  const Array x = from_host<int>(stream, {1, 0, 3, 0});
  const Array chosen = zeros<int>(stream, 3);
  const Array count = zeros<int64_t>(stream, {});
  const Graph graph = capture(stream, [&] {
    const Array mask = x != 0;
    CHECK(fails([&] { return select(x, mask); }, {"WeftArray_Select", "capturing", "Into"}));
    CHECK(fails([&] { return nonzero(x); }, {"WeftArray_NonZero", "capturing"}));
    select_into(x, mask, chosen, count);
  });
  x += 1;
  graph.launch();
  CHECK(holds<int>(chosen, {2, 1, 4}));
  CHECK(holds_one<int64_t>(count, 4));
  x -= 1;
  graph.launch();
  CHECK(holds<int>(chosen, {1, 3, 0}));
  CHECK(holds_one<int64_t>(count, 2));
}

TEST_CASE("selections refuse bad arguments and change nothing") {
  const Array x = upload(counting<int>(6), {2, 3});
  const Array mask = x > 1;
  const Array into = full<int64_t>(device(), 4, 9);
  CHECK(fails([&] { return select(x, x); }, {"mask", "int32", "bool"}));
  CHECK(fails([&] { return select(x, mask[0]); }, {"mask", "(3,)", "(2, 3)"}));
  CHECK(fails([&] { return select(x[0], mask); }, {"mask", "(2, 3)", "(3,)"}));
  CHECK(fails([&] { select_into(x, mask, into.reshape({2, 2})); }, {"into", "(2, 2)"}));
  CHECK(fails([&] { select_into(x * 0.5, mask, into); }, {"into", "same_kind"}));
  CHECK(fails([&] { select_into(x, mask, into, x); }, {"count", "0-d"}));
  CHECK(fails([&] { select_into(x, mask, into, into[1]); }, {"count", "overlaps"}));
  CHECK(fails([&] { nonzero_into(x, into); }, {"into", "(4,)", "(2, 4)"}));
  CHECK(fails(WeftArray_NonZeroInto(x.get(), 2, into.get(), nullptr), {"flags"}));
  CHECK(holds<int64_t>(into, {9, 9, 9, 9}));
}

TEST_CASE("select takes under 1% of its input as scratch") {
  const Array x = upload(noise<float>(k_mebibyte));
  const Array mask = x > 0;
  const Array into = x.copy();
  CHECK(peak_bytes_of([&] { select_into(x, mask, into); }) < 4 * k_mebibyte / 100);
}

TEST_CASE("select is exact past 2^32 elements", "[gpu][large][greedy]") {
  // The period is prime, so an index that wraps at 2^32 lands on another value. More than 2^32
  // elements are chosen, too.
  constexpr int64_t k_period = 251;
  constexpr int64_t k_periods = (int64_t{1} << 32) / (k_period - 1) + 5;
  {
    const Array pattern = upload(counting<std::uint8_t>(k_period));
    const Array x = tile(pattern, k_periods);
    const Array chosen = select(x, x != 0);
    REQUIRE(chosen.size() == k_periods * (k_period - 1));
    CHECK(all(chosen.reshape({k_periods, k_period - 1}) == pattern[Slice::from(1)]).item<bool>());

    const Array places = flatnonzero(x == 7);
    REQUIRE(places.size() == k_periods);
    CHECK(all(places == arange<int64_t>(device(), k_periods) * k_period + 7).item<bool>());
  }
  device().trim_pool();
}

}  // namespace weft::test
