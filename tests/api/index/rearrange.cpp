// Concat, stack, roll and tile.

#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

TEST_CASE("concat joins along any axis from any layout") {
  const Shape shape{4, 37, 6};
  const auto values = noise<int>(size_of(shape));
  for (const Layout layout : k_layouts) {
    const LaidOut whole(layout, values, shape);
    for (int axis = 0; axis < 3; ++axis) {
      CAPTURE(layout, axis);
      std::vector<Array> parts;
      for (const Slice& range : {Slice(0, 1), Slice(1, 1), Slice(1, 3), Slice::from(3)}) {
        parts.push_back(whole.view().slice(axis, range));
      }
      CHECK(holds(concat(parts, axis - 3), values, shape));

      const LaidOut into(layout, noise<int>(size_of(shape), 2), shape);
      concat_into(parts, into.view(), axis);
      CHECK(holds(into.view(), values, shape));
      CHECK(into.gaps_are_intact());
    }
  }
}

TEST_CASE("concat and stack promote their inputs") {
  const Array bytes = upload<std::uint8_t>({200});
  const Array negative_bytes = upload<std::int8_t>({-3});
  CHECK(holds<std::int16_t>(concat({bytes, negative_bytes}), {200, -3}));
  CHECK(holds<float>(stack({bytes, upload<float>({0.5})}), {200, 0.5}, {2, 1}));
}

TEST_CASE("three dtypes promote alike in any order") {
  const Array a = zeros<std::int16_t>(device(), 1);
  const Array b = zeros<std::uint16_t>(device(), 1);
  const Array c = zeros<float>(device(), 1);
  CHECK(concat({a, b, c}).dtype() == DType::float32);
  CHECK(stack({c, a, b}).dtype() == DType::float32);
  CHECK(clip(a, b, c).dtype() == DType::float32);
  CHECK(clip(a, 0.5, c).dtype() == DType::float32);
}

TEST_CASE("concat and stack take hundreds of arrays") {
  const Array x = upload(counting<int>(600), {300, 2});
  std::vector<Array> rows(300);
  for (int row = 0; row < 300; ++row) {
    rows[row] = x[row];
  }
  CHECK(holds(concat(rows), counting<int>(600)));
  CHECK(holds(stack(rows), counting<int>(600), {300, 2}));
}

TEST_CASE("stack adds an axis at any position") {
  const Array a = upload<int>({1, 2, 3, 4}, {2, 2});
  const Array b = upload<int>({5, 6, 7, 8}, {2, 2});
  CHECK(holds<int>(stack({a, b}), {1, 2, 3, 4, 5, 6, 7, 8}, {2, 2, 2}));
  CHECK(holds<int>(stack({a, b}, 1), {1, 2, 5, 6, 3, 4, 7, 8}, {2, 2, 2}));
  CHECK(holds<int>(stack({a, b}, -1), {1, 5, 2, 6, 3, 7, 4, 8}, {2, 2, 2}));
  CHECK(holds<int>(stack({a(0, 0), b(1, 1)}), {1, 8}));
}

TEST_CASE("joining reads every input before it writes") {
  const Array x = upload<int>({1, 2, 3, 4}, {2, 2});
  stack_into({x[1], x[0]}, x);
  CHECK(holds<int>(x, {3, 4, 1, 2}, {2, 2}));
  const Array flat = x.reshape(4);
  concat_into({flat[Slice::from(1)], flat[{0, 1}]}, flat);
  CHECK(holds<int>(flat, {4, 1, 2, 3}));
}

TEST_CASE("arrays that do not fit together are refused") {
  const Array a = zeros<int>(device(), {2, 3});
  const Array b = zeros<int>(device(), {2, 4});
  CHECK(fails([&] { return concat({a, b}); }, {"WeftArray_Concat", "(2, 3)", "(2, 4)"}));
  CHECK(fails([&] { return concat({a, a[0]}); }, {"WeftArray_Concat"}));
  CHECK(fails([&] { return concat({a(0, 0), a(0, 1)}); }, {"WeftArray_Concat"}));
  CHECK(fails([&] { return concat({a, a}, 2); }, {"axis"}));
  CHECK(fails([&] { return concat({}); }, {"WeftArray_Concat"}));
  CHECK(fails([&] { return stack({a, b}, 1); }, {"WeftArray_Stack", "(2, 3)", "(2, 4)"}));
}

TEST_CASE("roll wraps around") {
  const Array x = upload(counting<int>(6), {2, 3});
  CHECK(holds<int>(roll(x, 1), {5, 0, 1, 2, 3, 4}, {2, 3}));
  CHECK(holds<int>(roll(x.transpose(), -1), {3, 1, 4, 2, 5, 0}, {3, 2}));
  CHECK(holds<int>(roll(x, 1, {0, 1}), {5, 3, 4, 2, 0, 1}, {2, 3}));
  CHECK(holds<int>(roll(x, {1, 1}, {1, -1}), {1, 2, 0, 4, 5, 3}, {2, 3}));
  CHECK(holds<int>(roll(x, INT64_MIN, 1), {2, 0, 1, 5, 3, 4}, {2, 3}));
  CHECK(holds<int>(roll(x, {INT64_MAX, INT64_MAX}, {1, 1}), {1, 2, 0, 4, 5, 3}, {2, 3}));
  CHECK(holds<int>(roll(x[{0, 0}], 1, 0), {}, {0, 3}));
  CHECK(holds_one(roll(x(1, 1), 5), 4));
  CHECK(fails([&] { return roll(x, 1, 2); }, {"ax", "2"}));
  CHECK(fails([&] { return roll(x, {1, 2}, 0); }, {"2 shifts"}));
}

TEST_CASE("roll moves several axes of any layout, also in place") {
  const Shape shape{5, 7, 33};
  const auto values = noise<int>(size_of(shape));
  const auto expected = tabulate<int>(size_of(shape), [&](std::int64_t i) {
    const auto at = unravel(i, shape);
    return values[ravel({(at[0] + 3) % 5, (at[1] + 1) % 7, (at[2] + 26) % 33}, shape)];
  });
  for (const Layout layout : k_layouts) {
    CAPTURE(layout);
    const LaidOut x(layout, values, shape);
    CHECK(holds(roll(x.view(), {2, -1, 40}, {0, 1, 2}), expected, shape));
    roll_into(x.view(), {2, -1, 40}, x.view(), {0, 1, 2});
    CHECK(holds(x.view(), expected, shape));

    roll_into(upload(counting<int>(1155), shape), -100, x.view());
    CHECK(holds(x.view(), tabulate<int>(1155, [](auto i) { return (i + 100) % 1155; }), shape));
    CHECK(x.gaps_are_intact());
  }
}

TEST_CASE("tile repeats along the last axes") {
  const Array x = upload<int>({1, 2, 3, 4}, {2, 2});
  CHECK(holds<int>(tile(x, 2), {1, 2, 1, 2, 3, 4, 3, 4}, {2, 4}));
  CHECK(holds<int>(tile(x.transpose(), {2, 1}), {1, 3, 2, 4, 1, 3, 2, 4}, {4, 2}));
  CHECK(holds<int>(tile(x[0], {2, 1, 2}), {1, 2, 1, 2, 1, 2, 1, 2}, {2, 1, 4}));
  CHECK(holds<int>(tile(x, 0), {}, {2, 0}));
  CHECK(holds<int>(tile(x, {}), {1, 2, 3, 4}, {2, 2}));
  CHECK(fails([&] { return tile(x, -1); }, {"repeats", "-1"}));

  for (const Layout layout : k_layouts) {
    CAPTURE(layout);
    const LaidOut into(layout, noise<int>(24), {4, 6});
    tile_into(x, {2, 3}, into.view());
    CHECK(holds(into.view(),
                tabulate<int>(24, [](auto i) { return 1 + (i / 6 % 2 * 2) + (i % 2); }), {4, 6}));
    CHECK(into.gaps_are_intact());
  }
}

TEST_CASE("tile works at the highest rank") {
  std::vector<int> repeats(32, 1);
  repeats.front() = repeats.back() = 2;
  const Array x = full<int>(device(), std::vector<int>(32, 1), 7);
  CHECK(holds<int>(tile(x, repeats), {7, 7, 7, 7}, repeats));
}

}  // namespace weft::test
