// Selection by a mask, as select.h describes it.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

// Positions in row-major order, or one row of coordinates for each axis.
enum class Places : uint8_t { flat, coordinates };

// These two wait.
Array select(const Array& x, const Array& mask);
Array nonzero(const Array& x, Places places);

// `count` may be null.
void select_into(const Array& x, const Array& mask, const Array& into, const Array* count);
void nonzero_into(const Array& x, Places places, const Array& into, const Array* count);

}  // namespace weft::impl
