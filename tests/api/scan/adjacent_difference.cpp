// Adjacent difference on both sides, along any axis, in any layout and in place.

#include <algorithm>
#include <functional>
#include <vector>

#include "tests/support/layouts.hpp"
#include "tests/support/pool.hpp"
#include "tests/support/test.hpp"

namespace weft::test {

namespace {

template <class T, class Combine = std::minus<>>
std::vector<T> expected_for(const std::vector<T>& x, const Shape& shape, int axis, Side side,
                            Combine combine = {}) {
  const std::int64_t pitch = pitch_of(shape, axis);
  const std::int64_t extent = shape[axis];
  const std::int64_t kept = side == Side::left ? 0 : extent - 1;
  const std::int64_t neighbour = side == Side::left ? -pitch : pitch;
  return tabulate<T>(size_of(shape), [&](std::int64_t i) {
    return i / pitch % extent == kept ? x[i] : static_cast<T>(combine(x[i], x[i + neighbour]));
  });
}

/** Checks both sides, into a new array and in place. */
template <class T>
void check_all_forms(const Shape& shape, int axis, Layout layout = Layout::row_major) {
  const auto values = noise<T>(size_of(shape));
  for (const Side side : {Side::left, Side::right}) {
    CAPTURE(dtype_of<T>(), shape, axis, layout, side);
    const auto expected = expected_for(values, shape, axis, side);
    const LaidOut x(layout, values, shape);
    CHECK(holds(adjacent_difference(x.view(), axis, side), expected, shape));
    adjacent_difference_into(x.view(), x.view(), axis, side);
    CHECK(holds(x.view(), expected, shape));
    CHECK(x.gaps_are_intact());
  }
}

}  // namespace

TEST_CASE("adjacent difference keeps one end") {
  const Array x = upload<int>({1, 4, 9, 7});
  CHECK(holds<int>(adjacent_difference(x), {1, 3, 5, -2}));
  CHECK(holds<int>(adjacent_difference(x, 0, Side::right), {-3, -5, 2, 7}));
  CHECK(holds<int>(adjacent_difference(x[{0, 1}]), {1}));
  CHECK(holds<int>(adjacent_difference(x[{0, 0}]), {}));
  CHECK(holds<int>(adjacent_difference(empty<int>(device(), {0, 3})), {}, {0, 3}));
  CHECK(holds<int>(x, {1, 4, 9, 7}));
}

TEST_CASE("adjacent difference of squares in place gives the odd numbers") {
  constexpr std::int64_t k_size = 100003;
  const Array a = upload(tabulate<std::int64_t>(k_size, [](auto i) { return i * i; }));
  adjacent_difference_into(a, a);
  CHECK(holds(a, tabulate<std::int64_t>(k_size, [](auto i) { return i == 0 ? 0 : (2 * i) - 1; })));
}

TEST_CASE("adjacent difference works in every dtype") {
  check_all_forms<std::int8_t>(5003, 0);
  check_all_forms<std::uint16_t>(5003, 0);
  check_all_forms<std::int16_t>(5003, 0);
  check_all_forms<std::uint32_t>(5003, 0);
  check_all_forms<std::uint64_t>(5003, 0);
  check_all_forms<double>(5003, 0);
  for (const DType dtype : {DType::float16, DType::bfloat16}) {
    const Array x = upload<float>({1, 4, 9.5, 7}).cast(dtype);
    CHECK(adjacent_difference(x).dtype() == dtype);
    CHECK(adjacent_difference(x).to_vector<float>() == std::vector<float>{1, 3, 5.5, -2.5});
  }
  const Array flags = upload<std::uint8_t>({0, 2, 255, 0}).reinterpret<bool>();
  CHECK(holds<bool>(adjacent_difference(flags, 0, Side::left, Op::not_equal),
                    {false, true, false, true}));
}

TEST_CASE("adjacent difference is right at sizes around powers of two") {
  for (int power = 1; power <= 17; ++power) {
    for (const int nudge : {-1, 0, 1}) {
      check_all_forms<float>((1 << power) + nudge, 0);
      check_all_forms<std::uint8_t>((1 << power) + nudge, 0);
    }
  }
}

TEST_CASE("adjacent difference is right for millions of elements", "[large]") {
  for (const int size : {(1 << 20) - 1, 1 << 21, (1 << 22) + 1}) {
    check_all_forms<float>(size, 0);
    check_all_forms<std::uint8_t>(size, 0, Layout::offset);
  }
  for (const Shape& shape : {Shape{1031, 1029}, Shape{400001, 3}, Shape{3, 400001}}) {
    check_all_forms<float>(shape, 0);
    check_all_forms<float>(shape, 1);
  }
}

TEST_CASE("adjacent difference takes any axis of any layout") {
  for (const Layout layout : k_layouts) {
    for (const Shape& shape : {Shape{9001}, Shape{67, 132}, Shape{5, 1, 300}, Shape{2, 35, 4, 3}}) {
      for (int axis = 0; axis < shape.count(); ++axis) {
        check_all_forms<float>(shape, axis, layout);
      }
    }
    check_all_forms<std::uint8_t>({33, 80}, 0, layout);
    check_all_forms<std::uint8_t>({33, 80}, 1, layout);
  }
  const Array rows = upload<float>({1, 4}).broadcast_to({3, 2});
  CHECK(holds<float>(adjacent_difference(rows, -2), {1, 4, 0, 0, 0, 0}, {3, 2}));
}

TEST_CASE("adjacent difference writes to any layout and a wider dtype") {
  const Shape shape{37, 41};
  const auto values = noise<float>(size_of(shape));
  for (const Layout layout : k_layouts) {
    CAPTURE(layout);
    const LaidOut into(layout, noise<float>(size_of(shape), 2), shape);
    adjacent_difference_into(upload(values, shape), into.view(), 0);
    CHECK(holds(into.view(), expected_for(values, shape, 0, Side::left), shape));
    CHECK(into.gaps_are_intact());
  }
  // The difference wraps in the dtype of x before it is cast.
  const Array wide = empty<int>(device(), 3);
  adjacent_difference_into(upload<std::uint8_t>({9, 4, 250}), wide);
  CHECK(holds<int>(wide, {9, 251, 246}));
}

TEST_CASE("adjacent difference takes other ops, with the element before its neighbour") {
  const auto values = noise<unsigned>(3001);
  const Array x = upload(values);
  const auto larger = [](unsigned a, unsigned b) { return std::max(a, b); };
  for (const Side side : {Side::left, Side::right}) {
    CHECK(holds(adjacent_difference(x, 0, side, Op::add),
                expected_for(values, 3001, 0, side, std::plus())));
    CHECK(holds(adjacent_difference(x, 0, side, Op::maximum),
                expected_for(values, 3001, 0, side, larger)));
    CHECK(holds(adjacent_difference(x, 0, side, Op::floor_divide),
                expected_for(values, 3001, 0, side, std::divides())));
  }
  adjacent_difference_into(x, x, 0, Side::left, Op::bitwise_xor);
  CHECK(holds(x, expected_for(values, 3001, 0, Side::left, std::bit_xor())));
}

TEST_CASE("adjacent difference in place needs no second array") {
  const Array line = ones<float>(device(), 1 << 22);
  const Array square = line.reshape({2048, 2048});
  const std::vector<std::pair<Array, int>> cases{{line, 0},
                                                 {line.reinterpret<std::uint8_t>(), 0},
                                                 {line[Slice::every(-2)], 0},
                                                 {square, 0},
                                                 {square, 1},
                                                 {square.transpose(), 1},
                                                 {square.slice(1, {1, -1}), 1},
                                                 {line.reshape({-1, 4}), 0},
                                                 {line.reshape({-1, 4}), 1},
                                                 {line.reshape({4, -1}), 0}};
  for (const auto& each : cases) {
    const Array& x = each.first;
    for (const Side side : {Side::left, Side::right}) {
      CAPTURE(x.dtype(), x.shape(), x.strides(), each.second, side);
      const auto scratch =
          peak_bytes_of([&] { adjacent_difference_into(x, x, each.second, side); });
      CHECK(scratch < static_cast<std::int64_t>(x.nbytes() / 100));
    }
  }
}

TEST_CASE("adjacent difference refuses what it cannot do") {
  const Array x = upload<int>({1, 4, 9});
  CHECK(fails([&] { return adjacent_difference(x, 1); }, {"axis", "1"}));
  CHECK(fails([&] { return adjacent_difference(x[0]); }, {"WeftArray_AdjacentDifference"}));
  CHECK(fails([&] { return adjacent_difference(x, 0, Side::left, Op::less); }, {"less", "int32"}));
  CHECK(fails([&] { return adjacent_difference(x, 0, Side::left, Op::abs); }, {"abs"}));
  CHECK(fails([&] { return adjacent_difference(x > 1); }, {"subtract", "bool"}));
  CHECK(fails([&] { adjacent_difference_into(x, x[{0, 2}]); }, {"(3,)", "(2,)"}));
}

TEST_CASE("the largest step of an electrocardiogram is found", "[data]") {
  const Array samples = load(device(), data_folder() / "ecg.npy");
  CHECK(samples.nbytes() == 216000);
  const Array steps = adjacent_difference(samples.cast<int>());
  const auto place = 1 + argmax(abs(steps[Slice::from(1)])).item<std::int64_t>();
  CHECK(place == 10325);
  CHECK(steps[place].item<int>() == -128);
}

}  // namespace weft::test
