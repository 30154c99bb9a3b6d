/** @file
 *  Counting the elements that fall in each of a row of bins.
 *
 *  - `x` is real, of any shape; the result has one axis, with an element for each bin.
 *  - `weights` is NULL, or broadcasts to the shape of `x`. Each element then adds its weight and
 *    not 1. Without weights the result is `int64`.
 *  - Float weights are added in `float64`, in an order that may change from run to run. Integer
 *    weights are added exactly, and wrap if the result's dtype is too narrow.
 *  - The parts of complex weights are added as floats are.
 */
#ifndef WEFT_HISTOGRAM_H
#define WEFT_HISTOGRAM_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Counts in `bins` bins of equal width from `low` to `high`, as `numpy.histogram`.
 *
 *  A bin holds its lower edge, and the last holds `high` too. Other values, and NaN, are left out.
 *  The edges are those of WeftArray_Linspace() in the dtype of `x`, or in `float64` if `x` is not
 *  of floats; it is an error if they are not all finite and distinct there. If `low` equals `high`,
 *  each moves out by 0.5. With weights, the result has their dtype.
 *  @ownership Release `counts`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Histogram(const WeftArray* x, int64_t bins, double low,
                                                      double high, const WeftArray* weights,
                                                      WeftArray** counts);

/** WeftArray_Histogram() into an array that exists, whose old values are replaced.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_HistogramInto(const WeftArray* x, int64_t bins,
                                                          double low, double high,
                                                          const WeftArray* weights,
                                                          const WeftArray* into);

/** As WeftArray_Histogram(), for the bins between given edges.
 *
 *  `edges` has one axis and two or more elements, and is compared with `x` exactly if both are
 *  integers, else in the dtype that the two promote to.
 *  If `x` is not empty, an edge that is NaN or below the one before is a bad edge.
 *  @ownership Release `counts`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad edge, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_HistogramEdges(const WeftArray* x,
                                                           const WeftArray* edges,
                                                           const WeftArray* weights,
                                                           WeftArray** counts);

/** WeftArray_HistogramEdges() into an array that exists, whose old values are replaced.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad edge, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_HistogramEdgesInto(const WeftArray* x,
                                                               const WeftArray* edges,
                                                               const WeftArray* weights,
                                                               const WeftArray* into);

/** Counts how often each of 0 to `length` - 1 occurs among integers or bools, as `numpy.bincount`.
 *
 *  A `length` of -1 stands for the largest value plus one. Any other value in `x`, a negative one
 *  too, is an error. With weights, the result is `float64`, or `complex128` for complex ones,
 *  and they are added as such.
 *  @ownership Release `counts`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad value, now or later (index.h).
 *  @waits Only if `length` is -1. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_BinCount(const WeftArray* x, int64_t length,
                                                     const WeftArray* weights, WeftArray** counts);

/** WeftArray_BinCount() into an array of one axis, which gives the length.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad value, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_BinCountInto(const WeftArray* x,
                                                         const WeftArray* weights,
                                                         const WeftArray* into);

WEFT_END_DECLS

#endif
