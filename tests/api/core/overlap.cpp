// Destinations that overlap their inputs, and operands that are not aligned.

#include <numeric>
#include <vector>

#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** `a + b` at each offset of each of the three arrays, which lie inside longer ones. */
template <class T>
void check_offsets() {
  constexpr std::int64_t k_size = 531;
  constexpr std::int64_t k_room = k_size + 32;
  const auto a = noise<T>(k_room, 1);
  const auto b = noise<T>(k_room, 2);
  const auto old = noise<T>(k_room, 3);
  const Array x = upload(a);
  const Array y = upload(b);
  for (int offset = 0; offset < 16; ++offset) {
    for (const Shape& at : {Shape{offset, 0, 0}, Shape{0, offset, 0}, Shape{0, 0, offset},
                            Shape{offset, offset, offset}, Shape{offset, 15 - offset, 3}}) {
      CAPTURE(dtype_of<T>(), at);
      auto expected = old;
      for (std::int64_t i = 0; i < k_size; ++i) {
        expected[at[2] + i] = static_cast<T>(a[at[0] + i] + b[at[1] + i]);
      }
      const Array into = upload(old);
      add_into(x[{at[0], at[0] + k_size}], y[{at[1], at[1] + k_size}],
               into[{at[2], at[2] + k_size}]);
      CHECK(holds(into, expected));
    }
  }
}

}  // namespace

TEST_CASE("a matrix less its own transpose") {
  const Array small = upload(counting<int>(9), {3, 3});
  small -= small.transpose();
  CHECK(holds<int>(small, {0, -2, -4, 2, 0, -2, 4, 2, 0}, {3, 3}));

  constexpr std::int64_t k_side = 1031;
  const auto expected = tabulate<int>(
      k_side * k_side, [](auto i) { return (i / k_side - i % k_side) * (k_side - 1); });
  const Array a = upload(counting<int>(k_side * k_side), {k_side, k_side});
  SECTION("through one handle") {
    a -= a.transpose();
  }
  SECTION("through two handles that wrap one buffer") {
    wrap(device(), a.data<int>(), a.shape()) -=
        wrap(device(), a.data<int>(), a.shape(), {1, k_side});
  }
  CHECK(holds(a, expected, a.shape()));
}

TEST_CASE("a destination that overlaps an input sees it as it was") {
  constexpr std::int64_t k_size = 300007;
  const Array x = upload(counting<int>(k_size));
  const auto result_is = [&](auto value_at) { return holds(x, tabulate<int>(k_size, value_at)); };

  SECTION("shifted forwards") {
    x[Slice::from(1)].assign(x[Slice::until(-1)]);
    CHECK(result_is([](auto i) { return i == 0 ? 0 : i - 1; }));
  }
  SECTION("shifted backwards") {
    x[Slice::until(-1)] += x[Slice::from(1)];
    CHECK(result_is([](auto i) { return i == k_size - 1 ? i : (2 * i) + 1; }));
  }
  SECTION("reversed") {
    negative_into(x[Slice::every(-1)], x);
    CHECK(result_is([](auto i) { return i + 1 - k_size; }));
  }
  SECTION("one element broadcast") {
    x -= x[5];
    CHECK(result_is([](auto i) { return i - 5; }));
  }
  SECTION("the same address with a narrower dtype") {
    x.assign(x.reinterpret<std::uint16_t>()[Slice::until(k_size)]);
    CHECK(result_is([](auto i) { return i % 2 == 0 ? (i / 2) & 0xFFFF : (i / 2) >> 16; }));
  }
  SECTION("in a formula") {
    Expr("a + 2*b", {"a", "b"}).eval_into({x, x[Slice::every(-1)]}, x);
    CHECK(result_is([](auto i) { return (2 * (k_size - 1)) - i; }));
  }
  SECTION("in an adjacent difference") {
    adjacent_difference_into(x[Slice::until(-1)], x[Slice::from(1)]);
    CHECK(result_is([](auto i) { return i < 2 ? 0 : 1; }));
  }
  SECTION("in a reduction") {
    const Array pairs = x[Slice::from(1)].reshape({-1, 2});
    const Array last_half = x[Slice::from(-pairs.shape(0))];
    sum_into(pairs, last_half, 1);
    CHECK(holds(last_half, tabulate<int>(k_size / 2, [](auto i) { return (4 * i) + 3; })));
  }
}

TEST_CASE("the same elements or separate ones need no temporary") {
  const Array x = ones<float>(device(), {1024, 1024});
  CHECK(peak_bytes_of([&] { x += x; }) == 0);
  CHECK(peak_bytes_of([&] { x.transpose() *= x.transpose(); }) == 0);
  CHECK(peak_bytes_of([&] { x[{0, 512}] += x[{512, 1024}]; }) == 0);
  CHECK(holds<float>(x(Slice(511, 513), 7), {8, 4}));
}

TEST_CASE("operands and destinations may start at any element") {
  check_offsets<std::uint8_t>();
  check_offsets<std::uint16_t>();
  check_offsets<float>();
  check_offsets<double>();
}

TEST_CASE("casts, differences and sums may start at any element") {
  constexpr std::int64_t k_size = 4099;
  const auto values = noise<std::uint8_t>(k_size + 16);
  const Array bytes = upload(values);
  for (int offset = 0; offset < 16; ++offset) {
    CAPTURE(offset);
    const Array x = bytes[{offset, offset + k_size}];
    const std::uint8_t* at = &values[offset];
    const Array floats = empty<float>(device(), k_size + 15 - offset)[Slice::from(-k_size)];
    floats.assign(x);
    CHECK(holds(floats, std::vector<float>(at, at + k_size)));
    CHECK(holds_one(sum(x), std::accumulate(at, at + k_size, std::uint64_t{0})));

    const Array steps = empty_like(bytes)[{(5 * offset) % 16, {}}][Slice::until(k_size - 1)];
    diff_into(x, steps);
    CHECK(holds(steps,
                tabulate<std::uint8_t>(k_size - 1, [&](auto i) { return at[i + 1] - at[i]; })));
  }
}

TEST_CASE("rows may have any pitch") {
  constexpr std::int64_t k_rows = 9;
  constexpr std::int64_t k_columns = 64;
  for (std::int64_t pitch = k_columns; pitch <= k_columns + 17; ++pitch) {
    CAPTURE(pitch);
    const auto values = noise<std::uint8_t>(k_rows * pitch);
    const Array whole = upload(values, {k_rows, pitch});
    whole.slice(1, {0, k_columns}) += upload(counting<std::uint8_t>(k_columns));
    const auto expected = tabulate<std::uint8_t>(k_rows * pitch, [&](auto i) {
      return values[i] + (i % pitch < k_columns ? i % pitch : 0);
    });
    CHECK(holds(whole, expected, whole.shape()));
  }
}

}  // namespace weft::test
