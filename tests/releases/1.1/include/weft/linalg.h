/** @file
 *  Solving linear systems, and factoring matrices, as in `numpy.linalg`.
 *
 *  - **Batches.** The last two axes of an array hold matrices, its *members*. The axes before them
 *    broadcast. Any view will do, and no input is changed.
 *  - **Dtypes.** Results have the dtype that the operands promote to, with `float32` for 16-bit
 *    floats and `float64` for bools and integers. Eigenvalues, singular values and logarithms are
 *    real.
 *  - **Large matrices** are those with a side of more than 16. They may go to cuSOLVER or OpenBLAS,
 *    and give `WEFT_ERROR_UNSUPPORTED` if that cannot be opened, if one has 2^31 elements or more,
 *    or if eigenvalues or singular values are asked of one whose sides are both over 18,000.
 *    Smaller ones need no library, and give the same bits on every device.
 *  - **Members at fault** are those that the rounding of their own factors could make singular, or
 *    not positive definite. If `status` is NULL, one gives `WEFT_ERROR_SINGULAR`, which names its
 *    row-major number and is reported as a bad index is (index.h). Otherwise `status` is an array
 *    of the batch's shape and of any dtype, and gets 1 for such a member and 0 for the others; that
 *    member's result is NaN. A triangular matrix is at fault only for a 0 on its diagonal, and
 *    nothing is in a call whose result is empty.
 *  - **NaN and infinity** in a member of `a` make its inverse, solution, eigenvalues, singular
 *    values and vectors NaN throughout, with no error. So does a failure to converge. In `b`, and
 *    in a triangular solve, they spread as in a loop.
 *  - **Several results.** Any but not all may be NULL, which saves the work for it.
 */
#ifndef WEFT_LINALG_H
#define WEFT_LINALG_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Flags of WeftArray_Solve(). */
enum {
  WEFT_SOLVE_LOWER = 1, /**< `a` is lower triangular; what lies above its diagonal is not read. */
  WEFT_SOLVE_UPPER = 2, /**< `a` is upper triangular, likewise. */
  WEFT_SOLVE_UNIT_DIAGONAL = 4 /**< With one of those: its diagonal is ones, and is not read. */
};

/** The `x` for which `a @ x` is `b`, by LU with partial pivoting. `a` is square. A 1-d `b` is one
 *  vector, and then the result lacks the last axis.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_SINGULAR` for a member at fault, and `WEFT_ERROR_UNSUPPORTED`
 *    for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Solve(const WeftArray* a, const WeftArray* b,
                                                  uint64_t flags, const WeftArray* status,
                                                  WeftArray** out);

/** WeftArray_Solve() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_SINGULAR` for a member at fault, and `WEFT_ERROR_UNSUPPORTED`
 *    for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SolveInto(const WeftArray* a, const WeftArray* b,
                                                      uint64_t flags, const WeftArray* status,
                                                      const WeftArray* into);

/** The inverse of each square matrix.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_SINGULAR` for a member at fault, and `WEFT_ERROR_UNSUPPORTED`
 *    for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Inverse(const WeftArray* a, const WeftArray* status,
                                                    WeftArray** out);

/** WeftArray_Inverse() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_SINGULAR` for a member at fault, and `WEFT_ERROR_UNSUPPORTED`
 *    for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_InverseInto(const WeftArray* a, const WeftArray* status,
                                                        const WeftArray* into);

/** The determinant of each square matrix, its sign, and the natural logarithm of its magnitude. The
 *  last two are NumPy's `slogdet`. A singular member is no error.
 *  @ownership Release `determinant`, `sign` and `log_abs`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Determinant(const WeftArray* a, WeftArray** determinant,
                                                        WeftArray** sign, WeftArray** log_abs);

/** WeftArray_Determinant() into arrays that exist.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_DeterminantInto(const WeftArray* a,
                                                            const WeftArray* determinant,
                                                            const WeftArray* sign,
                                                            const WeftArray* log_abs);

/** LU with partial pivoting, of matrices of any shape: row `i` of `lower @ upper` is row
 *  `permutation[i]` of `a`. `lower` has a unit diagonal, and as many columns as the shorter side of
 *  `a`. `permutation` is `int64`. A singular member is no error. Of complex elements that are
 *  nearly as large, any may be the pivot.
 *  @ownership Release `permutation`, `lower` and `upper`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LU(const WeftArray* a, WeftArray** permutation,
                                               WeftArray** lower, WeftArray** upper);

/** WeftArray_LU() into arrays that exist.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LUInto(const WeftArray* a, const WeftArray* permutation,
                                                   const WeftArray* lower, const WeftArray* upper);

/** Flags of WeftArray_Cholesky() and WeftArray_Eigh(). */
enum {
  /** The upper triangle of each Hermitian matrix is read, and not the lower. */
  WEFT_HERMITIAN_UPPER = 1
};

/** The lower triangular `L` for which `a` is `L @ conj(L).T`, of Hermitian positive definite
 *  matrices; with `WEFT_HERMITIAN_UPPER`, the upper `conj(L).T`. A member that is not finite is at
 *  fault too.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_SINGULAR` for a member at fault, and `WEFT_ERROR_UNSUPPORTED` for
 *    large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Cholesky(const WeftArray* a, uint64_t flags,
                                                     const WeftArray* status, WeftArray** out);

/** WeftArray_Cholesky() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_SINGULAR` for a member at fault, and `WEFT_ERROR_UNSUPPORTED`
 *    for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_CholeskyInto(const WeftArray* a, uint64_t flags,
                                                         const WeftArray* status,
                                                         const WeftArray* into);

/** The eigenvalues of Hermitian matrices in ascending order, and their eigenvectors as columns.
 *  Each vector's sign or phase is arbitrary.
 *  @ownership Release `values` and `vectors`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices, and a capture may refuse them. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Eigh(const WeftArray* a, uint64_t flags,
                                                 WeftArray** values, WeftArray** vectors);

/** WeftArray_Eigh() into arrays that exist.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices, and a capture may refuse them. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_EighInto(const WeftArray* a, uint64_t flags,
                                                     const WeftArray* values,
                                                     const WeftArray* vectors);

/** Flags of WeftArray_QR() and WeftArray_SVD(). */
enum {
  /** The orthogonal factors are square. Without it they have only as many vectors as the shorter
   *  side. */
  WEFT_FACTORS_COMPLETE = 1
};

/** `a` as `q @ r`, where `q` has orthonormal columns and `r` is upper triangular, with LAPACK's
 *  signs.
 *  @ownership Release `q` and `r`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_QR(const WeftArray* a, uint64_t flags, WeftArray** q,
                                               WeftArray** r);

/** WeftArray_QR() into arrays that exist.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices: in the first call, or for another thread's. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_QRInto(const WeftArray* a, uint64_t flags,
                                                   const WeftArray* q, const WeftArray* r);

/** `a` as `u @ diag(values) @ vh`, with the singular values in descending order. The
 *  sign or phase of each pair of vectors is arbitrary.
 *  @ownership Release `u`, `values` and `vh`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices, and a capture may refuse them. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SVD(const WeftArray* a, uint64_t flags, WeftArray** u,
                                                WeftArray** values, WeftArray** vh);

/** WeftArray_SVD() into arrays that exist.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices, and a capture may refuse them. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SVDInto(const WeftArray* a, uint64_t flags,
                                                    const WeftArray* u, const WeftArray* values,
                                                    const WeftArray* vh);

/** The shortest `solution` that brings `a @ solution` nearest to `b`, as `numpy.linalg.lstsq`. `b`
 *  is as for WeftArray_Solve(). Singular values of up to `cutoff` times the largest count as 0, and
 *  `rank`, an `int64`, counts the others, unless they are NaN. A negative `cutoff` stands for the
 *  dtype's epsilon times the longer side; in `float32` and `complex64`, times at most 32 plus the
 *  root of that side. `rank` and `singular_values` have the batch of `a` alone.
 *  @ownership Release `solution`, `rank` and `singular_values`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices, and a capture may refuse them. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LeastSquares(const WeftArray* a, const WeftArray* b,
                                                         double cutoff, WeftArray** solution,
                                                         WeftArray** rank,
                                                         WeftArray** singular_values);

/** WeftArray_LeastSquares() into arrays that exist.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for large matrices, as above.
 *  @waits It may on large matrices, and a capture may refuse them. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LeastSquaresInto(const WeftArray* a, const WeftArray* b,
                                                             double cutoff,
                                                             const WeftArray* solution,
                                                             const WeftArray* rank,
                                                             const WeftArray* singular_values);

WEFT_END_DECLS

#endif
