// Keeps factorisations from overflowing on the way, as scalar::make_headroom() does for small
// matrices: what is near overflow is scaled down by a power of two, and what is all near underflow
// is scaled up.
#pragma once

#include "capi/ops/core/computation.hpp"

namespace weft::impl {

// For each column of `x`, as a row: its scale in `dtype`, or NaN if it holds one.
// They are real.
Array column_scales(const Array& x, DType dtype);
// The same, but a column with elements near underflow is scaled up if there is room. OpenBLAS takes
// the reciprocal of a pivot, which must therefore not be subnormal.
Array pivot_scales(const Array& x, DType dtype);
// For each whole matrix, whose small elements do not count, in a shape that broadcasts to it.
Array matrix_scales(const Array& x, DType dtype);

// Each part of a complex number is scaled alone, so that an infinite one spoils no other.
Value scaled(Computation& computation, const Value& x, const Value& scale);

// Writes `x` times `scales`, in the dtype of `into`.
void store_scaled(const Array& x, const Array& scales, const Array& into);
// Likewise `x` over `scales`.
void store_unscaled(const Array& x, const Array& scales, const Array& into);
// Undoes the scales in the upper triangle, where U or R lies.
void unscale_upper(const Array& packed, const Array& scales);

}  // namespace weft::impl
