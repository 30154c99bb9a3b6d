// Take, gather and scatter with good indices. bad_indices.cpp has the others.

#include <limits>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

using std::int64_t;

TEST_CASE("take puts the shape of its indices in the place of the axis") {
  const Array x = upload(counting<int>(6), {2, 3});
  CHECK(holds<int>(take(x, upload<int>({1, -2})), {3, 4, 5, 0, 1, 2}, {2, 3}));
  CHECK(holds<int>(take(x, upload<std::uint8_t>({2, 0}, {2, 1}), -1), {2, 0, 5, 3}, {2, 2, 1}));
  CHECK(holds<int>(take(x, -1, 1), {2, 5}));
  CHECK(holds<int>(take(x, upload<int>({})), {}, {0, 3}));
}

TEST_CASE("gather broadcasts indices of any dtypes") {
  const Array x = upload(counting<int>(24), {2, 3, 4});
  const Array column = upload<std::int8_t>({0, -1}, {2, 1});
  const Array row = upload<std::uint64_t>({2, 1});
  CHECK(holds<int>(gather(x, {column, row, 3}), {11, 7, 23, 19}, {2, 2}));
  CHECK(holds<int>(gather(x, {row, row}, 1), {10, 5, 22, 17}, {2, 2}));
}

TEST_CASE("each line along an axis has its own indices") {
  const Array x = upload(counting<int>(6), {2, 3});
  const Array indices = upload<int>({2, 0}, {2, 1});
  CHECK(holds<int>(take_along_axis(x, indices), {2, 3}, {2, 1}));
  scatter_along_axis_into(Scatter::set, -1, indices, x);
  CHECK(holds<int>(x, {0, 1, -1, -1, 4, 5}, {2, 3}));
}

TEST_CASE("a scatter combines all the rows that are sent to one") {
  const Array rows = upload<int>({1, 9, 2, 2, 7, 3}, {3, 2});
  const auto scattered = [&](Scatter how) {
    Array into = full<double>(device(), {3, 2}, 5);
    scatter_into(how, rows, {upload<int>({2, 0, -1})}, into);
    return into;
  };
  CHECK(holds<double>(scattered(Scatter::set), {2, 2, 5, 5, 7, 3}, {3, 2}));
  CHECK(holds<double>(scattered(Scatter::add), {7, 7, 5, 5, 13, 17}, {3, 2}));
  CHECK(holds<double>(scattered(Scatter::min), {2, 2, 5, 5, 1, 3}, {3, 2}));
  CHECK(holds<double>(scattered(Scatter::max), {5, 5, 5, 5, 7, 9}, {3, 2}));
}

TEST_CASE("the last of the values that are set on an element wins, on each replay too") {
  const Stream stream = Stream::create(device());
  const Array indices = from_host(stream, tabulate<int>(70000, [](int64_t i) { return i % 7; }));
  const Array values = from_host(stream, counting<int64_t>(70000));
  const Array into = zeros<int64_t>(stream, GENERATE(7, 1000000));
  const Graph graph = capture(stream, [&] { scatter_into(Scatter::set, values, {indices}, into); });
  graph.launch();
  CHECK(holds(into[Slice(0, 7)] - 69993, counting<int64_t>(7)));
  indices.assign(indices * (values < 7));
  graph.launch();
  CHECK(holds<int64_t>(into[Slice(0, 7)], {69999, 1, 2, 3, 4, 5, 6}));
}

TEST_CASE("a broken promise of unique indices still stores one of the values") {
  const Array indices = upload(tabulate<int>(100000, [](int64_t i) { return i % 7; }));
  const Array into = full<int64_t>(device(), 7, -1);
  // Both halves of each value are alike, so a mixture of two would show.
  scatter_into(Scatter::set, upload(counting<int64_t>(100000)) * 0x100000001, {indices}, into, 0,
               ScatterOptions().unique());
  CHECK(holds(into / 0x100000001 % 7, counting<double>(7)));
}

TEMPLATE_TEST_CASE("narrow sums wrap, and leave their neighbours alone", "", std::uint8_t,
                   std::int16_t) {
  const Layout layout = GENERATE(from_range(k_layouts));
  // Few slots, then many, then more than are worth a pass.
  const int64_t slots = GENERATE(3, 1001, 100001);
  CAPTURE(layout, slots);
  auto expected = noise<TestType>(slots);
  const LaidOut into(layout, expected, slots);
  const auto values = noise<TestType>(3000, 2);
  const auto indices = tabulate<int>(3000, [&](int64_t i) { return (i % 3) * (slots / 2); });
  for (std::size_t i = 0; i < values.size(); ++i) {
    expected[indices[i]] += values[i];
  }
  scatter_into(Scatter::add, upload(values), {upload(indices)}, into.view());
  CHECK(holds(into.view(), expected));
  CHECK(into.gaps_are_intact());
}

TEST_CASE("sums of 16-bit floats do not stall") {
  const DType dtype = GENERATE(DType::float16, DType::bfloat16);
  const Array into = zeros<float>(device(), GENERATE(1, 1000, 100000)).cast(dtype);
  scatter_into(Scatter::add, 1, {zeros<int>(device(), 5120)}, into);
  CHECK(holds_one<float>(into[0].cast<float>(), 5120));
}

TEST_CASE("any byte but 0 is true in a scatter") {
  const Array values = upload<std::uint8_t>({2, 255, 0}).reinterpret(DType::boolean);
  const Array into = zeros<int>(device(), 2);
  scatter_into(Scatter::add, values, {upload<int>({0, 0, 1})}, into);
  CHECK(holds<int>(into, {2, 0}));
}

TEST_CASE("scattered floats keep NaN, signed zeros and subnormals") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float tiny = std::numeric_limits<float>::denorm_min();
  const int repeats = GENERATE(1, 1000);
  const Array values = tile(upload<float>({-0.0F, 0.0F, 1, -nan, 2, tiny}), repeats);
  const Array indices = tile(upload<int>({0, 0, 1, 1, 2, 3}), repeats);
  const auto scattered = [&](Scatter how) {
    Array into = upload<float>({-0.0F, 0, nan, tiny, -0.0F});
    scatter_into(how, values, {indices}, into);
    return into;
  };
  const float sum = tiny * static_cast<float>(repeats + 1);
  CHECK(holds<float>(scattered(Scatter::min), {-0.0F, nan, nan, tiny, -0.0F}));
  CHECK(holds<float>(scattered(Scatter::max), {0.0F, nan, nan, tiny, -0.0F}));
  CHECK(holds<float>(scattered(Scatter::add), {0.0F, nan, nan, sum, -0.0F}));
}

TEST_CASE("a repeatable sum gives the same bits on each run and each replay") {
  const Stream stream = Stream::create(device());
  const auto numbers = noise<float>(500000);
  const auto slots = noise<std::uint8_t>(500000, 2);
  const Array values = from_host(stream, numbers);
  const Array indices = from_host(stream, slots);
  const Array into = zeros<float>(stream, 256);
  const auto sum_up = [&] {
    into.assign(0);
    scatter_into(Scatter::add, values, {indices}, into, 0, ScatterOptions().repeatable());
  };
  sum_up();
  const Array first = into.copy();
  const Graph graph = capture(stream, sum_up);
  for (int run = 0; run < 5; ++run) {
    graph.launch();
    CHECK(same(into, first));
  }

  std::vector<double> exact(256);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    exact[slots[i]] += numbers[i];
  }
  CHECK(max(abs(first - upload(exact))).item<double>() < 1e-3);
}

TEST_CASE("a destination may be the table, the values or the indices") {
  constexpr int k_size = 100003;
  const auto moved_by = [](int64_t step) {
    return tabulate<int>(k_size, [step](int64_t i) { return (i + step) % k_size; });
  };
  const Array x = upload(moved_by(5000));
  take_into(x, x, x);
  CHECK(holds(x, moved_by(10000)));
  scatter_into(Scatter::set, x, {upload(moved_by(3000))}, x);
  CHECK(holds(x, moved_by(7000)));
  scatter_into(Scatter::set, upload(moved_by(0)), {x}, x);
  CHECK(holds(x, moved_by(k_size - 7000)));
}

TEST_CASE("indexing refuses bad arguments and changes nothing") {
  const Array x = upload(counting<int>(6), {2, 3});
  const Array two = upload<int>({0, 1});
  const Array three = upload<int>({0, 1, 0});
  CHECK(fails([&] { return take(x, 0.5); }, {"WeftArray_Take", "indices", "integer"}));
  CHECK(fails([&] { return take(x, two > 0); }, {"bool", "WeftArray_Select"}));
  CHECK(fails([&] { return take(x, two, 2); }, {"axis", "2"}));
  CHECK(fails([&] { take_into(x, two, x, 1); }, {"into", "(2, 2)"}));
  CHECK(fails([&] { return take_along_axis(x, two); }, {"indices", "(2,)", "(2, 3)"}));
  CHECK(fails([&] { return take_along_axis(x, three.reshape({3, 1})); }, {"(3, 1)", "broadcast"}));
  CHECK(fails([&] { return gather(x, {two, three}); }, {"(2,)", "(3,)", "broadcast"}));
  CHECK(fails([&] { return gather(x, {two, two}, 1); }, {"count is 2"}));
  CHECK(fails([&] { return gather(x, std::vector<Array>()); }, {"count is 0"}));
  CHECK(fails([&] { scatter_into(Scatter::add, two, {two}, x); }, {"values", "(2,)", "(2, 3)"}));
  CHECK(fails([&] { scatter_into(Scatter::add, 0.5, {two}, x); }, {"into", "same_kind"}));
  CHECK(fails([&] { scatter_into(Scatter::add, int64_t{1} << 40, {two}, x); }, {"int32"}));
  CHECK(fails([&] { scatter_into(Scatter::set, 1, {two}, x[0].broadcast_to({2, 3})); },
              {"read-only"}));
  CHECK(fails(WeftArray_ScatterAlongAxisInto(0, x.get(), x.get(), 0, 0, x.get()), {"how is 0"}));
  CHECK(fails(WeftArray_TakeInto(x.get(), two.get(), 0, WEFT_INDEX_CLIP | WEFT_INDEX_WRAP, x.get()),
              {"flags", "both"}));
  CHECK(
      fails(WeftArray_TakeInto(x.get(), two.get(), 0, WEFT_INDEX_REPEATABLE, x.get()), {"flags"}));
  CHECK(fails(WeftArray_TakeInto(x.get(), two.get(), 0, WEFT_INDEX_UNIQUE, x.get()), {"flags"}));
  CHECK(holds(x, counting<int>(6), {2, 3}));
}

TEST_CASE("each launch of a graph adds its own large values") {
  const Stream stream = Stream::create(device());
  const Array indices = from_host<int>(stream, {1, 1, 1, 0});
  const Array values = zeros<double>(stream, 4);
  const Array sums = zeros<double>(stream, 2);
  const Array totals = zeros<double>(stream, 2);
  const Graph graph = capture(stream, [&] {
    sums.assign(0);
    scatter_into(Scatter::add, values, {indices}, sums);
    bincount_into(indices, totals, values);
  });
  for (const double value : {1e308, 2.0, -1.5e308, 1e308}) {
    values.assign(from_host<double>(stream, {value, value, -value, 3}));
    graph.launch();
    CHECK(holds<double>(sums, {3, value}));
    CHECK(holds<double>(totals, {3, value}));
  }
}

TEST_CASE("indices reach past 2^32 elements", "[gpu][large][greedy]") {
  constexpr int64_t k_far = int64_t{1} << 32;
  {
    const Array x = zeros<std::uint8_t>(device(), k_far + 10);
    const Array places = upload<int64_t>({3, k_far + 3, -1, k_far + 3});
    const Array values = upload<std::uint8_t>({1, 2, 3, 2});
    scatter_into(Scatter::set, values, {places}, x);
    scatter_into(Scatter::add, values, {places}, x);
    CHECK(holds<std::uint8_t>(take(x, places), {2, 6, 6, 6}));
    CHECK(sum(x).item<int64_t>() == 14);

    // The same array, as more than 2^32 indices.
    const Array counts = zeros<int64_t>(device(), 7);
    scatter_into(Scatter::add, 1, {x}, counts);
    CHECK(holds<int64_t>(counts, {k_far + 7, 0, 1, 0, 0, 0, 2}));
    const Array taken = take(upload<std::uint8_t>({1, 2, 3, 4, 5, 6, 7}), x);
    CHECK(all(taken == x + 1).item<bool>());
  }
  device().trim_pool();
}

}  // namespace weft::test
