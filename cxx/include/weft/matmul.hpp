/** @file
 *  The matrix product.
 */
#pragma once

#include <weft/matmul.h>

#include <weft/array.hpp>

namespace weft {

/** `a @ b`, as `numpy.matmul`, for floats. Transposed views are read where they lie. */
inline Array matmul(const Array& a, const Array& b) {
  return Array::from_call(WeftArray_MatMul, a.get(), b.get());
}

/** matmul() into an array that exists. */
inline void matmul_into(const Array& a, const Array& b, const Array& into) {
  check(WeftArray_MatMulInto(a.get(), b.get(), into.get()));
}

}  // namespace weft
