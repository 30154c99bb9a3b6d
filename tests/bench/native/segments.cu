// Sorts, sums and scans of each row of a matrix, whose length is call.parameter, or of segments.
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_segmented_sort.cuh>

#include "tests/bench/native/call.cuh"

#if WEFT_BENCH_NEW_CUB
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace weft::bench {
namespace {

struct RowStart {
  __host__ __device__ int operator()(int row) const { return row * length; }

  int length;
};

auto row_starts(const Call& call) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                         RowStart{static_cast<int>(call.parameter)});
}

int row_count(const Call& call) {
  return static_cast<int>(call.size / call.parameter);
}

void cub_sort_rows(Call& call) {
  const auto starts = row_starts(call);
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceSegmentedSort::SortKeys(scratch, nbytes, call.in<float>(), call.out<float>(),
                                              call.count(), row_count(call), starts, starts + 1,
                                              call.stream);
  });
}

#if WEFT_BENCH_NEW_CUB
void cub_sum_rows(Call& call) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, nbytes, call.in<float>(), call.out<float>(),
                                           row_count(call), static_cast<int>(call.parameter),
                                           call.stream);
  });
}

template <class Iterator>
void cub_scan_between(const Call& call, Iterator starts, std::int64_t segments) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(scratch, nbytes, call.in<float>(),
                                                           call.out<float>(), starts, starts + 1,
                                                           segments, call.stream);
  });
}

void cub_cumsum_rows(Call& call) {
  cub_scan_between(call, row_starts(call), row_count(call));
}

// Here call.parameter is the number of segments.
void cub_segmented_scan(Call& call) {
  cub_scan_between(call, call.in<std::int64_t>(1), call.parameter);
}
#endif

}  // namespace
}  // namespace weft::bench

WEFT_BENCH_EXPORT(cub_sort_rows_float32, cub_sort_rows)
#if WEFT_BENCH_NEW_CUB
WEFT_BENCH_EXPORT(cub_sum_rows_float32, cub_sum_rows)
WEFT_BENCH_EXPORT(cub_cumsum_rows_float32, cub_cumsum_rows)
WEFT_BENCH_EXPORT(cub_segmented_scan_float32, cub_segmented_scan)
#endif
