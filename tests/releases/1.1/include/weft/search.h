/** @file
 *  Finding values: their places in a sorted array, whether a set has them, and the distinct ones.
 *
 *  The order is that of sorting: -0.0 equals 0.0, and NaN comes last.
 */
#ifndef WEFT_SEARCH_H
#define WEFT_SEARCH_H

#include <weft/base.h>
#include <weft/side.h>

WEFT_BEGIN_DECLS

/** Where each of `values` would go in `sorted` to keep it in order, as `numpy.searchsorted`.
 *
 *  `WEFT_SIDE_LEFT` gives the number of elements below the value, and `WEFT_SIDE_RIGHT` the number
 *  that are not above it. The result is `int64`, with the shape of `values`, which may be a scalar.
 *  Integers are compared exactly, and others in the dtype that they promote to. As in NumPy, no
 *  scalar is weak here.
 *
 *  `sorted` has one axis and is in ascending order. That is not checked: if it is not, the results
 *  mean nothing, but still lie from 0 to its length. It is copied if its dtype must change.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SearchSorted(const WeftArray* sorted,
                                                         const WeftArray* values, WeftSide side,
                                                         WeftArray** out);

/** WeftArray_SearchSorted() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SearchSortedInto(const WeftArray* sorted,
                                                             const WeftArray* values, WeftSide side,
                                                             const WeftArray* into);

/** Flags of WeftArray_IsIn(). */
enum {
  WEFT_ISIN_INVERT = 1 /**< Gives the opposite answer. */
};

/** Whether each element of `x` equals some element of `set`, as `numpy.isin`.
 *
 *  The result is `bool`, with the shape of `x`. `set` may have any shape, order and repeats. NaN
 *  equals nothing. Integers are compared exactly, and others in the dtype that they promote to.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_IsIn(const WeftArray* x, const WeftArray* set,
                                                 uint64_t flags, WeftArray** out);

/** WeftArray_IsIn() into an array that exists.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_IsInInto(const WeftArray* x, const WeftArray* set,
                                                     uint64_t flags, const WeftArray* into);

/** The distinct elements of an array of any shape, as `numpy.unique`.
 *
 *  All NaNs count as one value, and so do -0.0 and 0.0; the one seen first stands for the others.
 *  Of complex NaNs it is the one that sorts first, and `first` is then its position.
 *  Each result may be NULL, and is then not computed, but not all four.
 *  @param x The elements, taken in row-major order.
 *  @param values The distinct values in ascending order, with the dtype of `x`.
 *  @param first For each value, the row-major position in `x` where it first occurs, as `int64`.
 *  @param inverse For each element, its position in `values`, as `int64` with the shape of `x`.
 *  @param counts For each value, how often it occurs, as `int64`.
 *  @ownership Release `values`, `first`, `inverse` and `counts`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Unique(const WeftArray* x, WeftArray** values,
                                                   WeftArray** first, WeftArray** inverse,
                                                   WeftArray** counts);

/** Flags of WeftArray_UniqueWith(). */
enum {
  /** Each NaN is a value of its own, as the array API standard has it. They come last, as in a
   *  stable sort. */
  WEFT_UNIQUE_NANS_APART = 1
};

/** WeftArray_Unique() with flags.
 *  @ownership Release `values`, `first`, `inverse` and `counts`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_UniqueWith(const WeftArray* x, uint64_t flags,
                                                       WeftArray** values, WeftArray** first,
                                                       WeftArray** inverse, WeftArray** counts);

WEFT_END_DECLS

#endif
