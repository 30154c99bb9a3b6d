// Solving large systems by a library's LU factors.
//
// The matrix and the right-hand sides are balanced first. A column whose substitution may still
// have left the range is solved again, by kernels/scalar/wide_substitution.hpp. Nothing waits to
// learn which those are.
#pragma once

#include "capi/runtime/array.hpp"
#include "kernels/scalar/small_matrices.hpp"

namespace weft::impl {

// `op` is one of those that solve or invert, and `b` is null for the identity. Members of `x` that
// are singular or not finite are NaN, and `faults` says which are singular.
void solve_large(scalar::MatrixOp op, const Array& a, const Array* b, const Array& x,
                 const Array& faults);

}  // namespace weft::impl
