// NumPy's diff, of any order.

#include <algorithm>
#include <utility>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

/** Replaces values and their shape by those of their first difference. */
template <class T>
void take_difference(std::vector<T>& values, Shape& shape, int axis) {
  const std::int64_t pitch = pitch_of(shape, axis);
  const std::int64_t extent = shape[axis];
  std::vector<T> differences;
  for (std::int64_t i = 0; i < std::ssize(values); ++i) {
    if (i / pitch % extent != extent - 1) {
      differences.push_back(static_cast<T>(values[i + pitch] - values[i]));
    }
  }
  values = std::move(differences);
  shape = with_extent(shape, axis, std::max<std::int64_t>(extent - 1, 0));
}

template <class T>
void check_orders(Shape shape, int axis, const std::vector<int>& orders,
                  Layout layout = Layout::row_major) {
  auto expected = noise<T>(size_of(shape));
  const LaidOut x(layout, expected, shape);
  int taken = 0;
  for (const int order : orders) {
    CAPTURE(dtype_of<T>(), x.view().shape(), axis, order, layout);
    for (; taken < order; ++taken) {
      take_difference(expected, shape, axis);
    }
    CHECK(holds(diff(x.view(), order, axis), expected, shape));
  }
}

/** Whether a long array of bytes repeats a pattern, from its first element on. */
Outcome repeats(const Array& x, const std::vector<std::uint8_t>& pattern) {
  const std::int64_t chunk = std::ssize(pattern) << 18;
  const auto expected =
      tabulate<std::uint8_t>(chunk, [&](auto i) { return pattern[i % pattern.size()]; });
  for (std::int64_t start = 0; start < x.size(); start += chunk) {
    const Array part = x[{start, start + chunk}];
    const Outcome outcome =
        holds_bytes(part, DType::uint8, part.shape(), expected.data(), part.nbytes());
    if (!outcome) {
      return {"from " + std::to_string(start) + " on, " + outcome.problem};
    }
  }
  return {};
}

}  // namespace

TEST_CASE("diff compares booleans and wraps integers") {
  const Array flags = upload<bool>({false, true, true, false, false});
  CHECK(holds<bool>(diff(flags), {true, false, true, false}));
  CHECK(holds<bool>(diff(flags, 2), {true, true, true}));
  CHECK(holds<bool>(diff(upload<std::uint8_t>({0, 2, 255}).reinterpret<bool>()), {true, false}));
  CHECK(holds<std::uint8_t>(diff(upload<std::uint8_t>({9, 4, 250})), {251, 246}));
  CHECK(holds<int>(diff(upload<int>({INT32_MIN, INT32_MAX})), {-1}));
}

TEST_CASE("diff of three items with orders 7, 0 and -1") {
  const Array x = upload<int>({1, 4, 9});
  CHECK(holds<int>(diff(x, 7), {}));
  CHECK(holds<int>(diff(x, INT32_MAX), {}));
  CHECK(holds<int>(diff(x, 0), {1, 4, 9}));
  CHECK(diff(x, 0).data() != x.data());
  CHECK(fails([&] { return diff(x, -1); }, {"order", "-1"}));
  CHECK(fails([&] { return diff(x, 1, 1); }, {"axis"}));
  CHECK(fails([&] { return diff(x[0]); }, {"WeftArray_Diff"}));
}

TEST_CASE("diff of orders 0 to 20 has the bits of repeated subtraction") {
  const std::vector<int> orders = counting<int>(21);
  check_orders<float>(5003, 0, orders);
  check_orders<std::uint8_t>(5003, 0, orders);
  check_orders<float>({19, 45}, 0, orders);
  check_orders<std::uint64_t>({3, 40, 5}, 1, {1, 8, 9, 20});
}

TEST_CASE("diff rounds 16-bit floats at every order") {
  // 2049 - 0 is not a float16: the first differences are 2048 and 2, not 2049 and 2.
  const Array x = upload<float>({-1, 2048, 2050}).cast(DType::float16);
  CHECK(diff(x, 2).to_vector<float>() == std::vector<float>{-2046});
}

TEST_CASE("diff takes any axis of any layout") {
  for (const Layout layout : k_layouts) {
    for (const Shape& shape : {Shape{4099}, Shape{67, 132}, Shape{12, 1, 13}}) {
      for (int axis = 0; axis < shape.count(); ++axis) {
        check_orders<float>(shape, axis, {1, 3, 10}, layout);
      }
    }
    check_orders<std::uint8_t>({33, 80}, 1, {1}, layout);
  }
}

TEST_CASE("diff is right at sizes around powers of two", "[large]") {
  for (const int power : {1, 2, 4, 5, 8, 10, 11, 12, 13, 16, 21}) {
    for (const int nudge : {-1, 0, 1, 2}) {
      check_orders<float>((1 << power) + nudge, 0, {1, 3});
      check_orders<std::uint8_t>((1 << power) + nudge, 0, {1});
    }
  }
}

TEST_CASE("diff writes to a view or over its own input") {
  const LaidOut into(Layout::stepped, noise<double>(2), 2);
  diff_into(upload<int>({1, 4, 9, 17}), into.view(), 2);
  CHECK(holds<double>(into.view(), {2, 3}));
  CHECK(into.gaps_are_intact());

  for (const int order : {1, 9}) {
    Shape shape = 70001;
    auto expected = noise<float>(70001);
    const Array a = upload(expected);
    const Array b = a.copy();
    for (int taken = 0; taken < order; ++taken) {
      take_difference(expected, shape, 0);
    }
    diff_into(a, a[Slice::from(order)], order);
    diff_into(b, b[Slice::until(-order)], order);
    CHECK(holds(a[Slice::from(order)], expected));
    CHECK(holds(b[Slice::until(-order)], expected));
  }
}

TEST_CASE("diff up to order 8 needs no scratch") {
  const Array x = ones<float>(device(), 1 << 20);
  const Array into = empty_like(x);
  for (const int order : {1, 3, 8}) {
    CHECK(peak_bytes_of([&] { diff_into(x, into[Slice::from(order)], order); }) <
          static_cast<std::int64_t>(x.nbytes() / 100));
  }
}

TEST_CASE("differences are exact past 2^32 elements", "[gpu][large][greedy]") {
  // The period is prime, so an index that wraps at 2^32 lands on another value.
  constexpr std::int64_t k_period = 251;
  constexpr std::int64_t k_size = (std::int64_t{1} << 32) + 1003;
  const auto pattern = noise<std::uint8_t>(k_period);
  const auto steps = tabulate<std::uint8_t>(
      k_period, [&](auto i) { return pattern[(i + 1) % k_period] - pattern[i]; });
  {
    const Array x = tile(upload(pattern), (k_size / k_period) + 1)[Slice::until(k_size)];
    const Array differences = diff(x);
    CHECK(differences.size() == k_size - 1);
    CHECK(repeats(differences, steps));
    adjacent_difference_into(x, x);
    CHECK(repeats(x[Slice::from(1)], steps));
  }
  device().trim_pool();
}

}  // namespace weft::test
