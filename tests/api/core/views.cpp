// Views share memory, and pick the elements that NumPy would.

#include <algorithm>
#include <optional>
#include <vector>

#include "tests/support/test.hpp"

namespace weft::test {

namespace {

Array numbered(const Shape& shape) {
  return upload(counting<int>(size_of(shape)), shape);
}

/** The positions that Python's start:stop:step picks from `size`. */
std::vector<int> python_slice(int size, Slice::Bound start, Slice::Bound stop, int step) {
  const std::int64_t lowest = step > 0 ? 0 : -1;
  const std::int64_t highest = lowest + size;
  const auto place = [&](std::int64_t i) {
    return std::clamp(i < 0 ? i + size : i, lowest, highest);
  };
  const std::int64_t open_start = step > 0 ? lowest : highest;
  const std::int64_t end = stop ? place(*stop) : lowest + highest - open_start;
  std::vector<int> picked;
  for (std::int64_t i = start ? place(*start) : open_start; (end - i) * step > 0; i += step) {
    picked.push_back(static_cast<int>(i));
  }
  return picked;
}

}  // namespace

TEST_CASE("a negative step counts down") {
  const Array view = numbered(7)[{5, 0, -2}];
  CHECK(holds<int>(view, {5, 3, 1}));
  CHECK(view.strides() == Strides{-2});
}

TEST_CASE("slices follow Python") {
  const Array x = numbered(5);
  const std::vector<Slice::Bound> bounds{{}, -9, -6, -5, -2, -1, 0, 1, 4, 5, 9};
  for (const int step : {1, 2, 7, -1, -3}) {
    for (const Slice::Bound& start : bounds) {
      for (const Slice::Bound& stop : bounds) {
        const Slice range(start, stop, step);
        CAPTURE(range.start(), range.stop(), step);
        CHECK(holds(x[range], python_slice(5, start, stop, step)));
      }
    }
  }
  CHECK(holds<int>(x[Slice::every(2)][Slice::every(INT64_MAX)], {0}));
  CHECK(holds<int>(x[Slice::every(2)][Slice::every(INT64_MIN)], {4}));
}

TEST_CASE("a view shares its parent's memory and keeps it alive") {
  Array parent = numbered({3, 4});
  const Array column = parent.index(1, 2);
  CHECK(column.data<int>() == parent.data<int>() + 2);
  CHECK(column.storage_nbytes() == parent.storage_nbytes());
  column.assign(-1);
  CHECK(holds<int>(parent, {0, 1, -1, 3, 4, 5, -1, 7, 8, 9, -1, 11}, {3, 4}));

  parent.reset();
  const Array other = full<int>(device(), {3, 4}, 5);
  CHECK(holds<int>(column, {-1, -1, -1}));
}

TEST_CASE("index drops an axis") {
  const Array x = numbered({2, 3});
  CHECK(holds<int>(x.index(0, 1), {3, 4, 5}));
  CHECK(holds<int>(x.index(-1, -3), {0, 3}));
  CHECK(holds_one(x[1][2], 5));
  CHECK(fails([&] { return x.index(1, 3); }, {"WeftArray_Index", "3"}, ErrorCode::out_of_range));
  CHECK(fails([&] { return x.index(1, -4); }, {"-4"}, ErrorCode::out_of_range));
  CHECK(fails([&] { return x.index(-3, 0); }, {"axis", "-3"}));
  CHECK(fails([&] { return x[0][0][0]; }, {"axis"}));
}

TEST_CASE("permute and transpose reorder axes") {
  const Array x = numbered({2, 3, 2});
  const Array moved = x.permute({-1, 0, 1});
  CHECK(moved.strides() == Strides{1, 6, 2});
  CHECK(holds<int>(moved, {0, 2, 4, 6, 8, 10, 1, 3, 5, 7, 9, 11}, {2, 2, 3}));
  CHECK(holds<int>(x.transpose(), {0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11}, {2, 3, 2}));
  CHECK(holds_one(numbered({}).permute({}).transpose(), 0));
  CHECK(fails([&] { return x.permute({0, 1}); }, {"WeftArray_Permute"}));
  CHECK(fails([&] { return x.permute({0, 2, -1}); }, {"WeftArray_Permute"}));
  CHECK(fails([&] { return x.permute({0, 1, 3}); }, {"3"}));
}

TEST_CASE("contiguity flags are NumPy's") {
  constexpr std::uint64_t k_both = WEFT_ARRAY_C_CONTIGUOUS | WEFT_ARRAY_F_CONTIGUOUS;
  const Array x = numbered({3, 4});
  CHECK(x[{1, 3}].flags() == WEFT_ARRAY_C_CONTIGUOUS);
  CHECK(x.transpose().flags() == WEFT_ARRAY_F_CONTIGUOUS);
  CHECK(x.slice(1, {0, 2}).flags() == 0);
  CHECK(x[0][Slice::every(-1)].flags() == 0);
  CHECK(x[Slice::every(5)].flags() == k_both);
  CHECK(x.slice(1, {2, 2}).flags() == k_both);
  CHECK(x(0, 0).flags() == k_both);
}

TEST_CASE("a broadcast repeats elements and is read-only") {
  const Array wide = numbered({2, 1}).broadcast_to({2, 2, 3});
  CHECK(holds<int>(wide, {0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 1, 1}, {2, 2, 3}));
  CHECK(wide.strides() == Strides{0, 1, 0});
  CHECK(wide(0, 0, 0).is_read_only());
  CHECK_FALSE(wide.copy().is_read_only());
  CHECK(fails([&] { wide += 1; }, {"read-only"}));
  CHECK(numbered(1).broadcast_to(0).size() == 0);
  CHECK(fails([] { return numbered(2).broadcast_to(3); }, {"(2,)", "(3,)"}));
  CHECK(fails([] { return numbered({1, 2}).broadcast_to(2); }, {"(1, 2)", "(2,)"}));
}

TEST_CASE("reshape gives a view or an error") {
  const Array x = numbered({4, 6});
  CHECK(holds(x.reshape({2, -1, 3}), counting<int>(24), {2, 4, 3}));
  CHECK(x.reshape(-1).data() == x.data());
  CHECK(x.transpose().reshape({2, 3, 1, 4}).strides()[0] == 3);
  CHECK(holds<int>(x.slice(1, Slice::every(2))[{0, 2}].reshape(-1), {0, 2, 4, 6, 8, 10}));
  CHECK(holds<int>(x[0][Slice::every(-1)].reshape({2, 3}), {5, 4, 3, 2, 1, 0}, {2, 3}));
  CHECK(holds<int>(x(1, 1).reshape({1, 1}), {7}, {1, 1}));
  CHECK(x[{0, 0}].reshape({3, -1, 2}).shape() == Shape{3, 0, 2});

  CHECK(fails([&] { return x.transpose().reshape(-1); }, {"WeftArray_Reshape", "opy"}));
  CHECK(fails([&] { return x.slice(1, {0, 4}).reshape(16); }, {"opy"}));
  for (const Shape& shape : {Shape{5, -1}, Shape{-1, -1}, Shape{-2, -12}, Shape{0, -1}, Shape{}}) {
    CAPTURE(shape);
    CHECK(fails([&] { return x.reshape(shape); }, {"WeftArray_Reshape"}));
  }
  CHECK(fails([&] { return x[{0, 0}].reshape({0, -1}); }, {"WeftArray_Reshape"}));
}

TEST_CASE("axes of extent 1 come and go") {
  const Array x = numbered({2, 3});
  CHECK(x.expand_dims(0).shape() == Shape{1, 2, 3});
  CHECK(x.expand_dims(-1).shape() == Shape{2, 3, 1});
  CHECK(x.expand_dims(-2).is_c_contiguous());
  CHECK(fails([&] { return x.expand_dims(3); }, {"axis", "3"}));

  const Array padded = x.reshape({1, 2, 1, 3, 1});
  CHECK(holds(padded.squeeze(), counting<int>(6), {2, 3}));
  CHECK(padded.squeeze({0, -1}).shape() == Shape{2, 1, 3});
  CHECK(padded.squeeze(std::vector<int>()).ndim() == 5);
  CHECK(fails([&] { return padded.squeeze(1); }, {"WeftArray_Squeeze", "2"}));
}

TEST_CASE("sliding windows overlap and are read-only") {
  CHECK(holds<int>(numbered(4).sliding_window(3), {0, 1, 2, 1, 2, 3}, {2, 3}));
  const Array windows = numbered({3, 2}).sliding_window(2, 0);
  CHECK(holds<int>(windows, {0, 2, 1, 3, 2, 4, 3, 5}, {2, 2, 2}));
  CHECK(fails([&] { windows.assign(0); }, {"read-only"}));
  CHECK(fails([] { return numbered(4).sliding_window(5); }, {"window", "5"}));
  CHECK(fails([] { return numbered(4).sliding_window(-1); }, {"window", "-1"}));
}

TEST_CASE("reinterpret keeps the bytes") {
  const Array floats = upload<float>({1, -2, 0.5, 0}, {2, 2});
  CHECK(holds<std::uint32_t>(floats.transpose().reinterpret<std::uint32_t>(),
                             {0x3F800000, 0x3F000000, 0xC0000000, 0}, {2, 2}));
  CHECK(holds<std::uint16_t>(floats[{0, 1}].reinterpret<std::uint16_t>(), {0, 0x3F80, 0, 0xC000},
                             {1, 4}));
  CHECK(holds<std::uint64_t>(floats.reinterpret<std::uint64_t>(), {0xC00000003F800000, 0x3F000000},
                             {2, 1}));

  const Array bytes = zeros<std::uint8_t>(device(), {2, 10});
  CHECK(fails([&] { return floats.transpose().reinterpret<std::uint8_t>(); }, {"contiguous"}));
  CHECK(fails([&] { return bytes[0].reinterpret<int>(); }, {"WeftArray_Reinterpret"}));
  CHECK(fails([&] { return bytes[0][{1, 5}].reinterpret<int>(); }, {"align"}));
  CHECK(fails([&] { return bytes.slice(1, {0, 4}).reinterpret<int>(); }, {"align"}));
  CHECK(fails([&] { return floats(0, 0).reinterpret<std::uint8_t>(); }, {"WeftArray_Reinterpret"}));
}

TEST_CASE("subscripts read like NumPy's") {
  const Array x = numbered({2, 3, 4});
  CHECK(holds<int>(x(1, Slice::from(1), -1), {19, 23}));
  CHECK(holds<int>(x(Slice(), 0, Slice::every(-2)), {3, 1, 15, 13}, {2, 2}));
  CHECK(holds<int>(x(Ellipsis(), 2, Slice::until(1)), {8, 20}, {2, 1}));
  CHECK(holds<int>(x(0, Ellipsis(), NewAxis(), 0), {0, 4, 8}, {3, 1}));
  CHECK(holds_one(x(1, Ellipsis(), 2, std::size_t{3}), 23));
  CHECK(x(NewAxis(), Slice(), NewAxis()).shape() == Shape{1, 2, 1, 3, 4});
  CHECK(x().shape() == x.shape());
  CHECK(fails([&] { return x(0, 0, 0, 0); }, {"4 subscripts", "rank 3"}));
  CHECK(fails([&] { return x[SIZE_MAX]; }, {"18446744073709551615"}));
}

}  // namespace weft::test
