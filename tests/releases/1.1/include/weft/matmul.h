/** @file
 *  The matrix product, and Einstein's sums of products.
 */
#ifndef WEFT_MATMUL_H
#define WEFT_MATMUL_H

#include <weft/base.h>
#include <weft/dtype.h>

WEFT_BEGIN_DECLS

/** Options of WeftArray_MatMul() and WeftArray_Einsum(). */
typedef struct WeftMatMulOptions {
  uint64_t struct_size; /**< `sizeof(WeftMatMulOptions)`. */
  /** The operands are cast to it, and the result has it. By default it is
   *  the dtype that they promote to. */
  WeftDType dtype;
  int32_t reserved; /**< Must be 0. */
} WeftMatMulOptions;

/** `a @ b`, as `numpy.matmul`. The last two axes hold matrices, and the axes before them broadcast.
 *  A 1-d `a` is a row and a 1-d `b` is a column, whose added axis the result lacks.
 *
 *  The result has the dtype that the operands promote to, unless the options give one. Sums are
 *  taken in that dtype, never in TF32, and for 16-bit floats in `float32`. Integers are exact and
 *  wrap; bools are joined by "and" and "or". Floats with a side of more than 16 go to a library,
 *  and their last bits differ between devices.
 *
 *  Matrices of that dtype whose rows or whose columns are contiguous are read where they lie, so
 *  transposed, padded and broadcast batches take no copy of their size. Other operands are first
 *  copied, as are those with a negative stride.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` if a side of a matrix is 2^31 or longer, or if the
 *    device's library, cuBLAS or OpenBLAS, cannot be opened.
 *  @waits It may, in the first product on a device, which opens the library. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_MatMul(const WeftArray* a, const WeftArray* b,
                                                   const WeftMatMulOptions* options,
                                                   WeftArray** out);

/** WeftArray_MatMul() into an array that exists.
 *  @ownership Unchanged.
 *  @errors Those of WeftArray_MatMul().
 *  @waits It may, in the first product on a device, which opens the library. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_MatMulInto(const WeftArray* a, const WeftArray* b,
                                                       const WeftMatMulOptions* options,
                                                       const WeftArray* into);

/** A sum of products of `count` arrays, as `numpy.einsum`, such as "ij,jk->ik". `subscripts` has a
 *  letter for each axis of each operand, and at most one `...` in each for other axes. Those after
 *  `->` are the result's; without it they are the `...` and then, in ASCII order, the letters that
 *  appear once. The others are summed over. A letter that one operand repeats takes its diagonal,
 *  and extents of 1 broadcast.
 *
 *  Operands are joined two at a time, in an order that keeps what lies between small. The dtype and
 *  the sums are as for WeftArray_MatMul(). The result is never a view. There may be up to 64
 *  operands.
 *  @ownership Release `out`.
 *  @errors Those of WeftArray_MatMul().
 *  @waits It may, in the first product on a device, which opens the library. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Einsum(const char* subscripts,
                                                   const WeftArray* const* arrays, int32_t count,
                                                   const WeftMatMulOptions* options,
                                                   WeftArray** out);

/** WeftArray_Einsum() into an array that exists.
 *  @ownership Unchanged.
 *  @errors Those of WeftArray_MatMul().
 *  @waits It may, in the first product on a device, which opens the library. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_EinsumInto(const char* subscripts,
                                                       const WeftArray* const* arrays,
                                                       int32_t count,
                                                       const WeftMatMulOptions* options,
                                                       const WeftArray* into);

WEFT_END_DECLS

#endif
