/** @file
 *  Operations along an axis, in which each element depends on its neighbours.
 */
#ifndef WEFT_SCAN_H
#define WEFT_SCAN_H

#include <weft/base.h>
#include <weft/op.h>

WEFT_BEGIN_DECLS

/** Which neighbour an element is paired with: one of the `WEFT_SIDE_` constants. */
typedef int32_t WeftSide;

enum {
  WEFT_SIDE_LEFT = 0, /**< `out[i] = op(x[i], x[i-1])`; the first element is kept. */
  WEFT_SIDE_RIGHT = 1 /**< `out[i] = op(x[i], x[i+1])`; the last element is kept. */
};

/** Combines each element with its neighbour along an axis; the result has the shape of `x`.
 *  `op` is any op of two operands whose result has the dtype of `x`. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_AdjacentDifference(WeftOp op, const WeftArray* x,
                                                               int32_t axis, WeftSide side,
                                                               WeftArray** out);

/** WeftArray_AdjacentDifference() into an array that exists. Given `x` itself it works in place,
 *  with no second array. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_AdjacentDifferenceInto(WeftOp op, const WeftArray* x,
                                                                   int32_t axis, WeftSide side,
                                                                   const WeftArray* into);

/** `x[i+1] - x[i]` along an axis, taken `order` times, as `numpy.diff`: the axis shrinks by
 * `order`, integers wrap, and booleans give whether they differ. Orders up to 8 take one pass. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Diff(const WeftArray* x, int32_t axis, int32_t order,
                                                 WeftArray** out);

/** WeftArray_Diff() into an array that exists. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_DiffInto(const WeftArray* x, int32_t axis,
                                                     int32_t order, const WeftArray* into);

WEFT_END_DECLS

#endif
