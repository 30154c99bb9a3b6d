// Results that are copies of their inputs' elements in other places, as array.h describes them.
#pragma once

#include "capi/ops/core/shapes.hpp"

namespace weft::impl {

Array concat(std::span<const Array* const> arrays, int32_t axis, const Array* into);
Array stack(std::span<const Array* const> arrays, int32_t axis, const Array* into);
// There is one shift for each axis listed, or a single one for all axes.
Array roll(const Array& array, std::span<const int64_t> shifts, AxisList axes, const Array* into);
Array tile(const Array& array, const Dims& repeats, const Array* into);

}  // namespace weft::impl
