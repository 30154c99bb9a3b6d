// Differences between neighbours, as scan.h describes them.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

enum class Side : uint8_t { left, right };

Array adjacent_difference(Op op, const Array& x, int32_t axis, Side side, const Array* into);
Array diff(const Array& x, int32_t axis, int32_t order, const Array* into);

}  // namespace weft::impl
