// A random array on the device, or a view of one, whose values the host can compute.
#pragma once

#include <cstdint>

#include "tests/bench/handles.hpp"

namespace weft::bench {

class Input {
 public:
  Input(WeftDType dtype, const Extents& shape);

  Input slice(std::int32_t axis, std::int64_t start, std::int64_t stop,
              std::int64_t step = 1) const;
  Input reversed(std::int32_t axis) const { return slice(axis, INT64_MAX, INT64_MIN, -1); }
  Input transposed() const;

  // The element at a row-major position.
  double operator[](std::int64_t position) const;

  // Restores the values, after an operation in place.
  void refill() const;

  const WeftArray* get() const { return view_.get(); }
  const ArrayPtr& array() const { return view_; }
  const Extents& shape() const { return shape_; }
  WeftDType dtype() const { return dtype_; }
  std::int64_t size() const { return WeftArray_GetSize(get()); }
  double nbytes() const { return static_cast<double>(WeftArray_GetNBytes(get())); }

 private:
  Input with_view(ArrayPtr view) const;

  ArrayPtr whole_;
  ArrayPtr view_;
  WeftDType dtype_;
  std::uint64_t seed_;
  Extents shape_;
  Extents strides_;  // Empty if the view is row-major.
  std::int64_t offset_ = 0;
};

// The usual shapes, of large_size() elements.
Input vector_input(WeftDType dtype = WEFT_DTYPE_FLOAT32);
Input square_input(WeftDType dtype = WEFT_DTYPE_FLOAT32);

// Close to those: a vector that starts `offset` elements past an aligned address, a matrix whose
// sides are both odd, and matrices with few columns or few rows.
Input misaligned_input(std::int64_t offset, WeftDType dtype = WEFT_DTYPE_FLOAT32);
Input odd_matrix_input(WeftDType dtype = WEFT_DTYPE_FLOAT32);
Input tall_input(std::int64_t columns);
Input wide_input(std::int64_t rows);

}  // namespace weft::bench
