#include "capi/entry/scan_arguments.hpp"
#include "capi/ops/scan/difference.hpp"
#include "capi/ops/scan/runs.hpp"

using namespace weft::impl;

namespace {

ReduceRequest segment_arguments(WeftReduction reduction, const WeftReduceOptions* options) {
  return reduce_arguments(reduction, nullptr, WEFT_ALL_AXES, options);
}

// One of several results, which reaches the caller only once all of them exist.
class PendingResult {
 public:
  explicit PendingResult(WeftArray** out) : out_(out) { store_if_wanted(out_, nullptr); }

  [[nodiscard]] bool is_wanted() const { return out_ != nullptr; }

  void set(const Array& array) {
    handle_ = RefPtr<ArrayHandle>::adopt(new ArrayHandle([&] { return array; }));
  }

  // Hands the result over, unless the call failed.
  void deliver(const WeftError* error) {
    if (error == nullptr && is_wanted()) {
      *out_ = handle_of<WeftArray>(handle_.detach());
    }
  }

 private:
  WeftArray** out_;
  RefPtr<ArrayHandle> handle_;
};

}  // namespace

WeftError* WeftArray_SegmentedReduce(WeftReduction reduction, const WeftArray* x,
                                     const WeftArray* offsets, int32_t axis,
                                     const WeftReduceOptions* options, WeftArray** out) {
  return returning(__func__, out, [&] {
    return segmented_reduce(array_argument(x, "x"), array_argument(offsets, "offsets"), axis,
                            segment_arguments(reduction, options), nullptr);
  });
}

WeftError* WeftArray_SegmentedReduceInto(WeftReduction reduction, const WeftArray* x,
                                         const WeftArray* offsets, int32_t axis,
                                         const WeftReduceOptions* options, const WeftArray* into) {
  return guarded(__func__, [&] {
    segmented_reduce(array_argument(x, "x"), array_argument(offsets, "offsets"), axis,
                     segment_arguments(reduction, options), into_argument(into));
  });
}

WeftError* WeftArray_SegmentedScan(WeftReduction reduction, const WeftArray* x,
                                   const WeftArray* offsets, int32_t axis,
                                   const WeftScanOptions* options, WeftArray** out) {
  return returning(__func__, out, [&] {
    return scan(reduction_argument(reduction), array_argument(x, "x"),
                &array_argument(offsets, "offsets"), scan_arguments(axis, options), nullptr);
  });
}

WeftError* WeftArray_SegmentedScanInto(WeftReduction reduction, const WeftArray* x,
                                       const WeftArray* offsets, int32_t axis,
                                       const WeftScanOptions* options, const WeftArray* into) {
  return guarded(__func__, [&] {
    scan(reduction_argument(reduction), array_argument(x, "x"), &array_argument(offsets, "offsets"),
         scan_arguments(axis, options), into_argument(into));
  });
}

WeftError* WeftArray_RunLengthEncode(const WeftArray* x, WeftArray** values, WeftArray** counts,
                                     WeftArray** offsets) {
  PendingResult run_values(values);
  PendingResult run_counts(counts);
  PendingResult run_offsets(offsets);
  WeftError* error = guarded(__func__, [&] {
    const Runs runs = find_runs(array_argument(x, "x"), "x", run_values.is_wanted());
    if (runs.keys) {
      run_values.set(*runs.keys);
    }
    if (run_counts.is_wanted()) {
      run_counts.set(diff(runs.offsets, 0, 1, nullptr));
    }
    run_offsets.set(runs.offsets);
  });
  for (PendingResult* result : {&run_values, &run_counts, &run_offsets}) {
    result->deliver(error);
  }
  return error;
}

WeftError* WeftArray_ReduceByKey(WeftReduction reduction, const WeftArray* x, const WeftArray* keys,
                                 int32_t axis, const WeftReduceOptions* options,
                                 WeftArray** run_keys, WeftArray** out) {
  PendingResult found_keys(run_keys);
  WeftError* error = returning(__func__, out, [&] {
    const ReduceRequest request = segment_arguments(reduction, options);
    const Array& values = array_argument(x, "x");
    const Runs runs = find_runs_to_reduce(values, array_argument(keys, "keys"), axis, request,
                                          found_keys.is_wanted());
    if (runs.keys) {
      found_keys.set(*runs.keys);
    }
    return segmented_reduce(values, runs.offsets, axis, request, nullptr);
  });
  found_keys.deliver(error);
  return error;
}
