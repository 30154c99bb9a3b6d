/** @file
 *  Reductions and scans of consecutive pieces of an axis.
 *
 *  `offsets` is a 1-d array of any integer dtype. With n + 1 elements it gives n segments: segment
 *  `i` runs from `offsets[i]` up to `offsets[i+1]`, and may be empty. An offset that is negative,
 *  beyond the axis's extent or below the one before it gives `WEFT_ERROR_OUT_OF_RANGE`, in the
 *  way of a bad index (index.h).
 *
 *  The time taken does not depend on how uneven the segments are, and each run on one device gives
 *  the same bits.
 */
#ifndef WEFT_SEGMENT_H
#define WEFT_SEGMENT_H

#include <weft/base.h>
#include <weft/op.h>
#include <weft/reduce.h>
#include <weft/scan.h>

WEFT_BEGIN_DECLS

/** Reduces each segment of an axis, which has extent n in the result. Elements before the first
 *  offset and from the last one on belong to no segment. Dtypes and options are those of
 *  WeftArray_Reduce(), without `WEFT_REDUCE_KEEP_DIMS`.
 *
 *  Argmin and argmax give positions along the whole axis. An empty segment gives the identity: for
 *  min and max the dtype's highest and lowest value, for mean, var and std NaN, and for argmin and
 *  argmax -1.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad offset, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SegmentedReduce(WeftReduction reduction,
                                                            const WeftArray* x,
                                                            const WeftArray* offsets, int32_t axis,
                                                            const WeftReduceOptions* options,
                                                            WeftArray** out);

/** WeftArray_SegmentedReduce() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad offset, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SegmentedReduceInto(
    WeftReduction reduction, const WeftArray* x, const WeftArray* offsets, int32_t axis,
    const WeftReduceOptions* options, const WeftArray* into);

/** WeftArray_Scan() that starts afresh in each segment; the result has the shape of `x`. The
 *  elements before the first offset, and those from the last one on, are scanned as two more
 *  segments.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad offset, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SegmentedScan(WeftReduction reduction,
                                                          const WeftArray* x,
                                                          const WeftArray* offsets, int32_t axis,
                                                          const WeftScanOptions* options,
                                                          WeftArray** out);

/** WeftArray_SegmentedScan() into an array that exists, which may be `x`.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad offset, now or later (index.h).
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_SegmentedScanInto(
    WeftReduction reduction, const WeftArray* x, const WeftArray* offsets, int32_t axis,
    const WeftScanOptions* options, const WeftArray* into);

/** Finds the runs of equal neighbours in a 1-d array. All NaNs are equal here, as are the two
 *  zeros.
 *
 *  For n runs, `values` gets the first element of each, `counts` their n lengths, and `offsets` the
 *  n + 1 positions that bound them, ready for the functions above; the last two are int64. Any of
 *  the three may be NULL.
 *  @ownership Release `values`, `counts` and `offsets`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_RunLengthEncode(const WeftArray* x, WeftArray** values,
                                                            WeftArray** counts,
                                                            WeftArray** offsets);

/** WeftArray_SegmentedReduce() over the runs of `keys`, a 1-d array as long as the axis. Only
 *  neighbours are grouped, so sort by key first for one result a key. `run_keys`, which may be
 *  NULL, gets the key of each run.
 *
 *  For several reductions by the same keys, take the offsets from WeftArray_RunLengthEncode().
 *  @ownership Release `run_keys` and `out`.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ReduceByKey(WeftReduction reduction, const WeftArray* x,
                                                        const WeftArray* keys, int32_t axis,
                                                        const WeftReduceOptions* options,
                                                        WeftArray** run_keys, WeftArray** out);

WEFT_END_DECLS

#endif
