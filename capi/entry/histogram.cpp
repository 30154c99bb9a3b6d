#include "capi/ops/search/histogram.hpp"

#include "capi/entry/arguments.hpp"

using namespace weft::impl;

WeftError* WeftArray_Histogram(const WeftArray* x, int64_t bins, double low, double high,
                               const WeftArray* weights, WeftArray** counts) {
  const auto make = [&] {
    return histogram(array_argument(x, "x"), EvenRange{bins, low, high},
                     optional_operand(weights, "weights"), nullptr);
  };
  return returning(__func__, counts, make, "counts");
}

WeftError* WeftArray_HistogramInto(const WeftArray* x, int64_t bins, double low, double high,
                                   const WeftArray* weights, const WeftArray* into) {
  return guarded(__func__, [&] {
    histogram(array_argument(x, "x"), EvenRange{bins, low, high},
              optional_operand(weights, "weights"), into_argument(into));
  });
}

WeftError* WeftArray_HistogramEdges(const WeftArray* x, const WeftArray* edges,
                                    const WeftArray* weights, WeftArray** counts) {
  const auto make = [&] {
    return histogram(array_argument(x, "x"), array_argument(edges, "edges"),
                     optional_operand(weights, "weights"), nullptr);
  };
  return returning(__func__, counts, make, "counts");
}

WeftError* WeftArray_HistogramEdgesInto(const WeftArray* x, const WeftArray* edges,
                                        const WeftArray* weights, const WeftArray* into) {
  return guarded(__func__, [&] {
    histogram(array_argument(x, "x"), array_argument(edges, "edges"),
              optional_operand(weights, "weights"), into_argument(into));
  });
}

WeftError* WeftArray_BinCount(const WeftArray* x, int64_t length, const WeftArray* weights,
                              WeftArray** counts) {
  const auto make = [&] {
    return bin_count(array_argument(x, "x"), length, optional_operand(weights, "weights"), nullptr);
  };
  return returning(__func__, counts, make, "counts");
}

WeftError* WeftArray_BinCountInto(const WeftArray* x, const WeftArray* weights,
                                  const WeftArray* into) {
  return guarded(__func__, [&] {
    const Array* destination = into_argument(into);
    bin_count(array_argument(x, "x"), destination->size(), optional_operand(weights, "weights"),
              destination);
  });
}
