// Reductions, scans, selection and histograms.
#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

#include "tests/bench/native/call.cuh"

namespace weft::bench {
namespace {

struct SquaredDistance {
  __device__ float operator()(int index) const {
    const float difference = a[index] - b[index];
    return difference * difference;
  }

  const float* a;
  const float* b;
};

template <class Iterator>
void cub_sum_of(const Call& call, Iterator values) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceReduce::Sum(scratch, nbytes, values, call.out<float>(), call.count(),
                                  call.stream);
  });
}

void cub_sum(Call& call) {
  cub_sum_of(call, call.in<float>());
}

void cub_squared_distance(Call& call) {
  const SquaredDistance distance{call.in<float>(0), call.in<float>(1)};
  cub_sum_of(call, thrust::make_transform_iterator(thrust::counting_iterator<int>(0), distance));
}

// Thrust gives its sum to the host, and so waits for it.
void thrust_sum(Call& call) {
  const auto* x = call.in<float>();
  const float sum = thrust::reduce(thrust_policy(call), x, x + call.size);
  check(cudaMemcpyAsync(call.output, &sum, sizeof sum, cudaMemcpyHostToDevice, call.stream));
}

void cub_argmax(Call& call) {
  const auto largest = temporary<float>(call, 1);
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceReduce::ArgMax(scratch, nbytes, call.in<float>(), largest.get(),
                                     call.out<std::int64_t>(), call.size, call.stream);
  });
}

void cub_cumsum(Call& call) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceScan::InclusiveSum(scratch, nbytes, call.in<float>(), call.out<float>(),
                                         call.count(), call.stream);
  });
}

void thrust_cumsum(Call& call) {
  const auto* x = call.in<float>();
  thrust::inclusive_scan(thrust_policy(call), x, x + call.size, call.out<float>());
}

// Selections leave their count in call.parameter.
template <class T, class Iterator>
void cub_flagged(Call& call, Iterator values, const bool* mask) {
  const auto count = temporary<std::int64_t>(call, 1);
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceSelect::Flagged(scratch, nbytes, values, mask, call.out<T>(), count.get(),
                                      call.size, call.stream);
  });
  check(cudaMemcpyAsync(&call.parameter, count.get(), sizeof call.parameter, cudaMemcpyDeviceToHost,
                        call.stream));
  check(cudaStreamSynchronize(call.stream));
}

void cub_select(Call& call) {
  cub_flagged<float>(call, call.in<float>(0), call.in<bool>(1));
}

void cub_nonzero(Call& call) {
  cub_flagged<std::int64_t>(call, thrust::counting_iterator<int>(0), call.in<bool>(0));
}

void thrust_select(Call& call) {
  const auto* x = call.in<float>(0);
  const float* end = thrust::copy_if(thrust_policy(call), x, x + call.size, call.in<bool>(1),
                                     call.out<float>(), cuda::std::identity());
  call.parameter = end - call.out<float>();
}

void cub_histogram(Call& call) {
  const int edges = static_cast<int>(call.parameter) + 1;
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceHistogram::HistogramEven(scratch, nbytes, call.in<float>(), call.out<int>(),
                                               edges, 0.0F, 1.0F, call.count(), call.stream);
  });
}

}  // namespace
}  // namespace weft::bench

WEFT_BENCH_EXPORT(cub_sum_float32, cub_sum)
WEFT_BENCH_EXPORT(cub_squared_distance_float32, cub_squared_distance)
WEFT_BENCH_EXPORT(cub_argmax_float32, cub_argmax)
WEFT_BENCH_EXPORT(cub_cumsum_float32, cub_cumsum)
WEFT_BENCH_EXPORT(cub_select_float32, cub_select)
WEFT_BENCH_EXPORT(cub_nonzero_bool, cub_nonzero)
WEFT_BENCH_EXPORT(cub_histogram_float32, cub_histogram)

WEFT_BENCH_EXPORT(thrust_sum_float32, thrust_sum)
WEFT_BENCH_EXPORT(thrust_cumsum_float32, thrust_cumsum)
WEFT_BENCH_EXPORT(thrust_select_float32, thrust_select)
