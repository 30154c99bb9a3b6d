// NumPy's rules for axes and broadcasting.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "capi/runtime/array.hpp"

namespace weft::impl {

// Some axes, or with no value all of them.
using AxisList = std::optional<std::span<const int32_t>>;

// The axis counted from the front; `name` is the argument's, for the error.
int checked_axis(int32_t axis, int rank, std::string_view name = "axis");

// Bit i is set if axis i is listed. Refuses an axis that is listed twice.
uint64_t axis_mask(AxisList axes, int rank);

inline bool has_axis(uint64_t mask, int axis) {
  return ((mask >> axis) & 1U) != 0;
}

// Widens `shape` to cover `other`, or returns false if the two do not broadcast.
bool broadcast_with(Dims& shape, const Dims& other);

// Refuses a shape that `array` does not broadcast to.
void check_broadcasts(const Array& array, const Dims& shape, std::string_view name);

// The strides that repeat `array` to `shape`. Refuses a shape that it does not broadcast to.
Dims broadcast_strides(const Array& array, const Dims& shape, std::string_view name);

}  // namespace weft::impl
