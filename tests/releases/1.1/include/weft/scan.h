/** @file
 *  Operations along an axis, in which each element depends on its neighbours.
 */
#ifndef WEFT_SCAN_H
#define WEFT_SCAN_H

#include <weft/base.h>
#include <weft/dtype.h>
#include <weft/op.h>
#include <weft/side.h>

WEFT_BEGIN_DECLS

/** The bits of WeftScanOptions::flags. */
enum {
  /** Each result leaves out its own element. The first is the identity: 0, 1, or for min and max
   *  the dtype's highest and lowest value. */
  WEFT_SCAN_EXCLUSIVE = 1,
  WEFT_SCAN_REVERSED = 2, /**< The scan runs from the end of the axis to its start. */
  /** NaNs are left out, as by `nancumsum`, `nancumprod` and `fmax.accumulate`. */
  WEFT_SCAN_SKIP_NAN = 4
};

/** Options of a scan. */
typedef struct WeftScanOptions {
  uint64_t struct_size; /**< `sizeof(WeftScanOptions)`. */
  uint64_t flags;       /**< `WEFT_SCAN_` bits. */
  /** For sum, prod and WeftArray_LinearScan(): the elements are cast to it, and the result has it.
   *  By default it is NumPy's choice. */
  WeftDType dtype;
  int32_t reserved; /**< Must be 0. */
} WeftScanOptions;

/** The running sum, prod, min or max along an axis; the result has the shape of `x`. Sums and
 *  products of integers widen to 64 bits, as in NumPy. Floats accumulate as a tree, the 16-bit ones
 *  in float32, and each run on one device gives the same bits. A positive value never lowers a sum,
 *  and adding 0 or multiplying by 1 changes nothing. A result is right even if earlier ones were
 *  out of the dtype's range.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Scan(WeftReduction reduction, const WeftArray* x,
                                                 int32_t axis, const WeftScanOptions* options,
                                                 WeftArray** out);

/** WeftArray_Scan() into an array that exists. Given `x` itself it works in place, with no second
 *  array.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ScanInto(WeftReduction reduction, const WeftArray* x,
                                                     int32_t axis, const WeftScanOptions* options,
                                                     const WeftArray* into);

/** Solves `y[i] = a[i] * y[i-1] + b[i]` along an axis of the shape that `a` and `b` broadcast to.
 *  Either may be a scalar.
 *
 *  `initial` is `y[-1]`: a scalar, or an array that broadcasts to the result's shape without that
 *  axis. If it is NULL, `y[0]` is `b[0]`. The dtype is that of the formula, which must not be bool;
 *  integers wrap. Of the flags, only `WEFT_SCAN_REVERSED` applies.
 *
 *  Steps are combined as a tree, the same on each run. Up to rounding, floats give what a loop
 *  would if exponents were unbounded, infinities and NaN included.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LinearScan(const WeftArray* a, const WeftArray* b,
                                                       const WeftArray* initial, int32_t axis,
                                                       const WeftScanOptions* options,
                                                       WeftArray** out);

/** WeftArray_LinearScan() into an array that exists, which may be `a` or `b`. The two broadcast to
 *  its shape.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_LinearScanInto(const WeftArray* a, const WeftArray* b,
                                                           const WeftArray* initial, int32_t axis,
                                                           const WeftScanOptions* options,
                                                           const WeftArray* into);

/** Combines each element with its neighbour along an axis; the result has the shape of `x`. `op` is
 *  any op of two operands whose result has the dtype of `x`.
 *
 *  With `WEFT_SIDE_LEFT`, `out[i] = op(x[i], x[i-1])` and the first element is kept. With
 *  `WEFT_SIDE_RIGHT`, `out[i] = op(x[i], x[i+1])` and the last is kept.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_AdjacentDifference(WeftOp op, const WeftArray* x,
                                                               int32_t axis, WeftSide side,
                                                               WeftArray** out);

/** WeftArray_AdjacentDifference() into an array that exists. Given `x` itself it works in place,
 *  with no second array.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_AdjacentDifferenceInto(WeftOp op, const WeftArray* x,
                                                                   int32_t axis, WeftSide side,
                                                                   const WeftArray* into);

/** `x[i+1] - x[i]` along an axis, taken `order` times, as `numpy.diff`: the axis shrinks by
 *  `order`, integers wrap, and booleans give whether they differ. Orders up to 8 take one pass.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Diff(const WeftArray* x, int32_t axis, int32_t order,
                                                 WeftArray** out);

/** WeftArray_Diff() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_DiffInto(const WeftArray* x, int32_t axis,
                                                     int32_t order, const WeftArray* into);

WEFT_END_DECLS

#endif
