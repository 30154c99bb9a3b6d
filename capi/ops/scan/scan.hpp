// Scans, and reductions of segments, as scan.h and segment.h describe them.
#pragma once

#include "capi/ops/reduce/reduce.hpp"

namespace weft::impl {

struct ScanRequest {
  int32_t axis = -1;
  bool exclusive = false;
  bool reversed = false;
  bool skip_nan = false;
  std::optional<DType> dtype;
};

// `offsets` is null for one segment.
Array scan(Reduction reduction, const Array& x, const Array* offsets, const ScanRequest& request,
           const Array* into);

// `initial` may be null.
Array linear_scan(const Array& a, const Array& b, const Array* initial, const ScanRequest& request,
                  const Array* into);

// Neither reads the request's axes.
void check_segment_options(const ReduceRequest& request);
Array segmented_reduce(const Array& x, const Array& offsets, int32_t axis,
                       const ReduceRequest& request, const Array* into);

}  // namespace weft::impl
