/** @file
 *  Reductions over any set of axes.
 */
#ifndef WEFT_REDUCE_H
#define WEFT_REDUCE_H

#include <weft/base.h>
#include <weft/dtype.h>
#include <weft/op.h>

WEFT_BEGIN_DECLS

/** The bits of WeftReduceOptions::flags. */
enum {
  WEFT_REDUCE_KEEP_DIMS = 1, /**< Reduced axes stay, with extent 1. */
  /** NaNs are left out, as by `nansum`, `nanmax` and the like. Where only NaNs are found, argmin
   *  and argmax give -1. */
  WEFT_REDUCE_SKIP_NAN = 2
};

/** Options of a reduction. */
typedef struct WeftReduceOptions {
  uint64_t struct_size; /**< `sizeof(WeftReduceOptions)`. */
  uint64_t flags;       /**< `WEFT_REDUCE_` bits. */
  double correction; /**< For var and std: the divisor is the count less this (NumPy's `ddof`). */
  /** For sum and prod, and as a float or complex dtype for mean, var and std: the elements are cast
   *  to it, and the result has it. By default it is NumPy's choice. Var and std keep complex
   *  elements complex, at its precision. */
  WeftDType dtype;
  int32_t reserved; /**< Must be 0. */
} WeftReduceOptions;

/** Folds the given axes of `x`, or all of them with `WEFT_ALL_AXES`. Each run on one device gives
 *  the same bits. Argmin and argmax count in row-major order over the reduced axes, and take the
 *  first of equals. They, min and max refuse to reduce an axis of extent 0.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Reduce(WeftReduction reduction, const WeftArray* x,
                                                   const int32_t* axes, int32_t naxes,
                                                   const WeftReduceOptions* options,
                                                   WeftArray** out);

/** WeftArray_Reduce() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ReduceInto(WeftReduction reduction, const WeftArray* x,
                                                       const int32_t* axes, int32_t naxes,
                                                       const WeftReduceOptions* options,
                                                       const WeftArray* into);

WEFT_END_DECLS

#endif
