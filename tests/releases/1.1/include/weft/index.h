/** @file
 *  Reading and writing elements at positions that other arrays give.
 *
 *  An index is an array or a scalar of any integer dtype. Negative indices count from the end.
 *
 *  **An index out of range** is a `WEFT_ERROR_OUT_OF_RANGE` that names the operation, the index and
 *  the extent, and the call changes no destination. On an axis of extent 0 every index is out of
 *  range, whatever the flags. A call that has no elements to move does not look at its indices.
 *
 *  On the CPU the error comes from the call, or from the launch of a graph that holds it. A GPU
 *  finds it later. It then stays with the memory that the call was to write, and with all that is
 *  computed from that, on any stream, until one of these reports it:
 *
 *  - a call that lets such values out: to the host, a file, DLPack, WeftArray_BeginAccess() or
 *    other ranks. That call first waits for the check, and does nothing else if it fails. A copy
 *    to a pinned array does not wait, and passes the error on to that;
 *  - a wait for the call's stream, for a later event of it, or for its device. If another thread
 *    than the caller waited, the next read by any but that thread still reports it. On a stream
 *    with #WEFT_FUSION_SHARED_THREADS the next read always does.
 *
 *  After that, the values of a new result are unspecified.
 */
#ifndef WEFT_INDEX_H
#define WEFT_INDEX_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** The bits of the flags in this header. */
enum {
  /** An index past the end is the last position, and a negative one is 0. */
  WEFT_INDEX_CLIP = 1,
  /** Indices are taken modulo the extent. Not with `WEFT_INDEX_CLIP`. */
  WEFT_INDEX_WRAP = 2,
  /** Only for scatters: each run on one device gives the same bits. Only sums of floats need it.
   *  A GPU may then sort the values, which is slower and takes scratch memory for each. */
  WEFT_INDEX_REPEATABLE = 4,
  /** Only for scatters: a promise that no element gets two values, which makes a set on a GPU
   *  quicker. If it is broken, those elements' values are unspecified, even with
   *  `WEFT_INDEX_REPEATABLE`. */
  WEFT_INDEX_UNIQUE = 8
};

/** What a scatter does with each value: one of the `WEFT_SCATTER_` constants. */
typedef int32_t WeftScatter;

enum {
  /** Stores it. Of values for one element the last in row-major order wins, unless
   *  `WEFT_INDEX_UNIQUE` is set. */
  WEFT_SCATTER_SET = 1,
  /** Adds it, as `numpy.add.at`. Integers wrap, booleans give "or", and 16-bit floats are summed in
   *  `float32`. A GPU adds floats in an order that varies, unless told `WEFT_INDEX_REPEATABLE`. */
  WEFT_SCATTER_ADD = 2,
  WEFT_SCATTER_MIN = 3, /**< Keeps the least: NaN if there is one, and -0.0 is below 0.0. */
  WEFT_SCATTER_MAX = 4  /**< Keeps the greatest, by the same rules. */
};

/** The number of ways to scatter; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftScatter_GetCount(void);

/** The way to scatter with a name such as "add".
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftScatter_FromName(const char* name, WeftScatter* out);

/** The name, or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftScatter_GetName(WeftScatter how);

/** `numpy.take`: the positions of an axis that `indices` lists. In the result's shape, that of
 *  `indices` stands in the place of the axis.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Take(const WeftArray* x, const WeftArray* indices,
                                                 int32_t axis, uint64_t flags, WeftArray** out);

/** WeftArray_Take() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_TakeInto(const WeftArray* x, const WeftArray* indices,
                                                     int32_t axis, uint64_t flags,
                                                     const WeftArray* into);

/** `numpy.take_along_axis`: each line along an axis has indices of its own. `indices` has as many
 *  axes as `x`, and on all but `axis` the two broadcast.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_TakeAlongAxis(const WeftArray* x,
                                                          const WeftArray* indices, int32_t axis,
                                                          uint64_t flags, WeftArray** out);

/** WeftArray_TakeAlongAxis() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_TakeAlongAxisInto(const WeftArray* x,
                                                              const WeftArray* indices,
                                                              int32_t axis, uint64_t flags,
                                                              const WeftArray* into);

/** Indexes `count` neighbouring axes, from `axis` on, with one index each: `x[i, j]` for axis 0,
 *  `x[:, i, j]` for axis 1. There is at least one index. They broadcast to one shape, which stands
 *  in the place of those axes in the result's.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Gather(const WeftArray* x,
                                                   const WeftArray* const* indices, int32_t count,
                                                   int32_t axis, uint64_t flags, WeftArray** out);

/** WeftArray_Gather() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_GatherInto(const WeftArray* x,
                                                       const WeftArray* const* indices,
                                                       int32_t count, int32_t axis, uint64_t flags,
                                                       const WeftArray* into);

/** Sends `values` to the elements of `into` that WeftArray_Gather() would read; the others keep
 *  theirs. `values` is an array or a scalar. It broadcasts to the shape of that gather's result,
 *  and must cast to the dtype of `into` by the `same_kind` rule. An element and its values are
 *  combined in their promoted dtype, as by `numpy.ufunc.at`, and the outcome is cast once.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ScatterInto(WeftScatter how, const WeftArray* values,
                                                        const WeftArray* const* indices,
                                                        int32_t count, int32_t axis, uint64_t flags,
                                                        const WeftArray* into);

/** WeftArray_ScatterInto() for the elements that WeftArray_TakeAlongAxis() would read, as
 *  `numpy.put_along_axis`.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ScatterAlongAxisInto(WeftScatter how,
                                                                 const WeftArray* values,
                                                                 const WeftArray* indices,
                                                                 int32_t axis, uint64_t flags,
                                                                 const WeftArray* into);

/** `numpy.repeat`: each position of an axis, as many times as `counts` says. `counts` has an
 *  integer dtype, and holds one count for each position or one for all; it may be a scalar. A
 *  negative count in an array is an error, in the way of a bad index.
 *
 *  `length` is the result's extent on that axis: what does not fit is dropped, and what is left
 *  over is set to 0. With -1 it is the sum of the counts.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a negative count in an array, now or later.
 *  @waits Only if `length` is -1 and `counts` is not a scalar. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_Repeat(const WeftArray* x, const WeftArray* counts,
                                                   int32_t axis, int64_t length, WeftArray** out);

/** WeftArray_Repeat() into an array that exists, which gives the length.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a negative count in an array, now or later.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_RepeatInto(const WeftArray* x, const WeftArray* counts,
                                                       int32_t axis, const WeftArray* into);

WEFT_END_DECLS

#endif
