/** @file
 *  Choosing elements by a mask, and finding those that are not zero.
 *
 *  How many there are depends on the data. So each function has a form that waits for the count and
 *  allocates its result, and an Into form that does not wait and can be captured: it fills a
 *  destination of fixed capacity and leaves the count on the device.
 */
#ifndef WEFT_SELECT_H
#define WEFT_SELECT_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** `x[mask]`: the elements at which `mask` is true, in row-major order. `mask` is `bool` and has
 *  the shape of the first axes of `x`. In the result those axes are one and the others follow, so a
 *  mask of fewer axes than `x` selects rows.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Select(const WeftArray* x, const WeftArray* mask,
                                                   WeftArray** out);

/** WeftArray_Select() with no wait. The first axis of `into` may have any extent: what does not fit
 *  is dropped, and what is left over is set to 0. `count` is NULL or a 0-d array, usually `int64`,
 *  that does not overlap `into`. It is set to the number of true elements, whether they fit or not,
 *  so its dtype must hold the size of `mask`.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SelectInto(const WeftArray* x, const WeftArray* mask,
                                                       const WeftArray* into,
                                                       const WeftArray* count);

/** The bits of WeftArray_NonZero()'s flags. */
enum {
  /** Gives positions in row-major order, of shape (count), as `numpy.flatnonzero`. */
  WEFT_NONZERO_FLAT = 1
};

/** Where `x`, of any dtype, is not zero, in row-major order. NaN is not zero, and -0.0 is. The
 *  result is `int64` of shape (axes of `x`, count); its rows are the arrays of `numpy.nonzero`.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_NonZero(const WeftArray* x, uint64_t flags,
                                                    WeftArray** out);

/** WeftArray_NonZero() with no wait. The last axis of `into` may have any extent. That extent and
 *  `count` work as in WeftArray_SelectInto().
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_NonZeroInto(const WeftArray* x, uint64_t flags,
                                                        const WeftArray* into,
                                                        const WeftArray* count);

WEFT_END_DECLS

#endif
