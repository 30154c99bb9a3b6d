/** @file
 *  Reductions and scans of consecutive pieces of an axis. Segment `i` runs from `offsets[i]` up to
 *  `offsets[i+1]`; segment.h has the rules.
 */
#pragma once

#include <weft/segment.h>

#include <cstdint>
#include <weft/array.hpp>
#include <weft/reduce.hpp>
#include <weft/scan.hpp>

namespace weft {

/** Reduces each segment of an axis. An empty one gives the identity. */
inline Array segmented_reduce(Reduction reduction, const Array& x, const Array& offsets,
                              std::int32_t axis = -1, const ReduceOptions& options = {}) {
  return Array::from_call(WeftArray_SegmentedReduce, to_c(reduction), x.get(), offsets.get(), axis,
                          options.get());
}

/** segmented_reduce() into an array that exists. */
inline void segmented_reduce_into(Reduction reduction, const Array& x, const Array& offsets,
                                  const Array& into, std::int32_t axis = -1,
                                  const ReduceOptions& options = {}) {
  check(WeftArray_SegmentedReduceInto(to_c(reduction), x.get(), offsets.get(), axis, options.get(),
                                      into.get()));
}

/** scan() that starts afresh at each offset. */
inline Array segmented_scan(Reduction reduction, const Array& x, const Array& offsets,
                            std::int32_t axis = -1, const ScanOptions& options = {}) {
  return Array::from_call(WeftArray_SegmentedScan, to_c(reduction), x.get(), offsets.get(), axis,
                          options.get());
}

/** segmented_scan() into an array that exists, which may be `x`. */
inline void segmented_scan_into(Reduction reduction, const Array& x, const Array& offsets,
                                const Array& into, std::int32_t axis = -1,
                                const ScanOptions& options = {}) {
  check(WeftArray_SegmentedScanInto(to_c(reduction), x.get(), offsets.get(), axis, options.get(),
                                    into.get()));
}

/** The runs of equal neighbours in an array. */
struct Runs {
  Array values;  /**< The first element of each. */
  Array counts;  /**< Their lengths. */
  Array offsets; /**< Where each starts, and then where the last ends. */
};

/** Finds the runs of a 1-d array. Waits. */
inline Runs run_length_encode(const Array& x) {
  WeftArray* values = nullptr;
  WeftArray* counts = nullptr;
  WeftArray* offsets = nullptr;
  check(WeftArray_RunLengthEncode(x.get(), &values, &counts, &offsets));
  return {Array::adopt(values), Array::adopt(counts), Array::adopt(offsets)};
}

/** One result for each run of keys. */
struct KeyedResults {
  Array keys;    /**< The key of each run. */
  Array results; /**< The reduction over it. */
};

/** Reduces `x` along an axis over each run of equal neighbours in `keys`. Waits. */
inline KeyedResults reduce_by_key(Reduction reduction, const Array& x, const Array& keys,
                                  std::int32_t axis = -1, const ReduceOptions& options = {}) {
  WeftArray* run_keys = nullptr;
  WeftArray* results = nullptr;
  check(WeftArray_ReduceByKey(to_c(reduction), x.get(), keys.get(), axis, options.get(), &run_keys,
                              &results));
  return {Array::adopt(run_keys), Array::adopt(results)};
}

}  // namespace weft
