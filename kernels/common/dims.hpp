#pragma once

#include <cstdint>
#include <string>

#include "kernels/support/small_vector.hpp"

namespace weft::impl {

inline constexpr int k_max_rank = 32;

// A shape, or strides in elements.
using Dims = SmallVector<int64_t, 8>;

// For shapes already known not to overflow.
inline int64_t element_count(const Dims& shape) {
  int64_t count = 1;
  for (const int64_t extent : shape) {
    count *= extent;
  }
  return count;
}

inline Dims row_major_strides(const Dims& shape) {
  Dims strides = shape;
  int64_t step = 1;
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    strides[axis] = step;
    step *= std::max<int64_t>(shape[axis], 1);
  }
  return strides;
}

// Whether the axes from `first` on are row-major with no gaps.
inline bool is_row_major(const Dims& shape, const Dims& strides, int first = 0) {
  int64_t step = 1;
  for (int axis = shape.size() - 1; axis >= first; --axis) {
    if (shape[axis] != 1 && strides[axis] != step) {
      return false;
    }
    step *= shape[axis];
  }
  return true;
}

inline Dims reversed(Dims dims) {
  std::reverse(dims.begin(), dims.end());
  return dims;
}

constexpr int64_t ceil_divide(int64_t count, int64_t group) {
  return (count / group) + (count % group != 0 ? 1 : 0);
}

// As Python prints a tuple.
inline void append_text(std::string& text, const Dims& dims) {
  text += '(';
  for (int axis = 0; axis < dims.size(); ++axis) {
    text += (axis > 0 ? ", " : "") + std::to_string(dims[axis]);
  }
  text += dims.size() == 1 ? ",)" : ")";
}

}  // namespace weft::impl
