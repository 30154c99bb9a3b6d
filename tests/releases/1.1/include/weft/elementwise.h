/** @file
 *  Elementwise functions, with NumPy 2's broadcasting and promotion.
 *
 *  Operands are scalars, or arrays of one device. In an `Into` form they broadcast to the shape of
 *  `into`; array.h has the other rules for destinations.
 */
#ifndef WEFT_ELEMENTWISE_H
#define WEFT_ELEMENTWISE_H

#include <weft/base.h>
#include <weft/op.h>

WEFT_BEGIN_DECLS

/** `op(x)`, for an op of one operand.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Unary(WeftOp op, const WeftArray* x, WeftArray** out);

/** WeftArray_Unary() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_UnaryInto(WeftOp op, const WeftArray* x,
                                                      const WeftArray* into);

/** `op(a, b)`, for an op of two operands.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Binary(WeftOp op, const WeftArray* a,
                                                   const WeftArray* b, WeftArray** out);

/** WeftArray_Binary() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_BinaryInto(WeftOp op, const WeftArray* a,
                                                       const WeftArray* b, const WeftArray* into);

/** `a` where `condition` is not zero, and `b` elsewhere.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Where(const WeftArray* condition, const WeftArray* a,
                                                  const WeftArray* b, WeftArray** out);

/** WeftArray_Where() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_WhereInto(const WeftArray* condition,
                                                      const WeftArray* a, const WeftArray* b,
                                                      const WeftArray* into);

/** `minimum(maximum(x, low), high)`. Either bound may be NULL. A weak integer bound that every
 *  value of the dtype keeps is ignored.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Clip(const WeftArray* x, const WeftArray* low,
                                                 const WeftArray* high, WeftArray** out);

/** WeftArray_Clip() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ClipInto(const WeftArray* x, const WeftArray* low,
                                                     const WeftArray* high, const WeftArray* into);

WEFT_END_DECLS

#endif
