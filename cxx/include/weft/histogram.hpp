/** @file
 *  Counting the elements that fall in each of a row of bins. An empty handle stands for no weights.
 */
#pragma once

#include <weft/histogram.h>

#include <cstdint>
#include <weft/array.hpp>

namespace weft {

/** Counts in `bins` bins of equal width from `low` to `high`, as `numpy.histogram`. */
inline Array histogram(const Array& x, std::int64_t bins, double low, double high,
                       const Array& weights = {}) {
  return Array::from_call(WeftArray_Histogram, x.get(), bins, low, high, weights.get());
}

/** histogram() into an array that exists. */
inline void histogram_into(const Array& x, std::int64_t bins, double low, double high,
                           const Array& into, const Array& weights = {}) {
  check(WeftArray_HistogramInto(x.get(), bins, low, high, weights.get(), into.get()));
}

/** Counts in the bins between `edges`, which must not decrease. */
inline Array histogram(const Array& x, const Array& edges, const Array& weights = {}) {
  return Array::from_call(WeftArray_HistogramEdges, x.get(), edges.get(), weights.get());
}

/** histogram() by edges into an array that exists. */
inline void histogram_into(const Array& x, const Array& edges, const Array& into,
                           const Array& weights = {}) {
  check(WeftArray_HistogramEdgesInto(x.get(), edges.get(), weights.get(), into.get()));
}

/** How often each of 0 to `length` - 1 occurs. With no length it waits to find the largest. */
inline Array bincount(const Array& x, std::int64_t length = -1, const Array& weights = {}) {
  return Array::from_call(WeftArray_BinCount, x.get(), length, weights.get());
}

/** bincount() into an array that exists, which gives the length. */
inline void bincount_into(const Array& x, const Array& into, const Array& weights = {}) {
  check(WeftArray_BinCountInto(x.get(), weights.get(), into.get()));
}

}  // namespace weft
