#include "tests/bench/input.hpp"

#include <utility>

#include "tests/bench/machine.hpp"
#include "tests/bench/random.hpp"

namespace weft::bench {
namespace {

std::uint64_t next_seed = 1;

const char* address_of(const ArrayPtr& array) {
  return static_cast<const char*>(WeftArray_GetData(array.get()));
}

}  // namespace

Input::Input(WeftDType dtype, const Extents& shape)
    : whole_(empty_array(dtype, shape)),
      view_(whole_),
      dtype_(dtype),
      seed_(next_seed++),
      shape_(shape) {
  refill();
}

void Input::refill() const {
  fill_random(WeftArray_GetData(whole_.get()), dtype_, WeftArray_GetSize(whole_.get()), seed_);
}

Input Input::with_view(ArrayPtr view) const {
  Input result = *this;
  result.shape_ = shape_of(view);
  const std::int64_t* strides = WeftArray_GetStrides(view.get());
  result.strides_.assign(strides, strides + result.shape_.size());
  result.offset_ = (address_of(view) - address_of(whole_)) /
                   static_cast<std::int64_t>(WeftDType_GetItemSize(dtype_));
  result.view_ = std::move(view);
  return result;
}

Input Input::slice(std::int32_t axis, std::int64_t start, std::int64_t stop,
                   std::int64_t step) const {
  return with_view(make_array(WeftArray_Slice, get(), axis, start, stop, step));
}

Input Input::transposed() const {
  return with_view(make_array(WeftArray_Transpose, get()));
}

double Input::operator[](std::int64_t position) const {
  if (strides_.empty()) {
    return random_value(dtype_, seed_, position);
  }
  std::int64_t index = offset_;
  for (std::size_t axis = shape_.size() - 1; axis > 0; --axis) {
    index += position % shape_[axis] * strides_[axis];
    position /= shape_[axis];
  }
  return random_value(dtype_, seed_, index + (position * strides_[0]));
}

Input vector_input(WeftDType dtype) {
  // 8-byte types get half as many elements, and so the bytes of float32.
  return {dtype, {WeftDType_GetItemSize(dtype) == 8 ? large_size() / 2 : large_size()}};
}

Input square_input(WeftDType dtype) {
  return {dtype, {square_side(), square_side()}};
}

Input misaligned_input(std::int64_t offset, WeftDType dtype) {
  return Input(dtype, {large_size() + offset}).slice(0, offset, INT64_MAX);
}

Input odd_matrix_input(WeftDType dtype) {
  return {dtype, {square_side() - 1, square_side() + 1}};
}

Input tall_input(std::int64_t columns) {
  return {WEFT_DTYPE_FLOAT32, {large_size() / columns, columns}};
}

Input wide_input(std::int64_t rows) {
  return {WEFT_DTYPE_FLOAT32, {rows, large_size() / rows}};
}

}  // namespace weft::bench
