// Sorts and top-k. Each leaves its input as it was, like the others' sorts.
#include <thrust/copy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cub/device/device_radix_sort.cuh>

#include "tests/bench/native/call.cuh"

#if WEFT_BENCH_NEW_CUB
#include <cub/device/device_topk.cuh>
#include <cuda/execution>
#include <cuda/stream>
#endif

namespace weft::bench {
namespace {

template <class T>
void cub_sort(Call& call) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, nbytes, call.in<T>(), call.out<T>(),
                                          call.count(), 0, 8 * sizeof(T), call.stream);
  });
}

void thrust_sort(Call& call) {
  auto* out = call.out<float>();
  thrust::copy_n(thrust_policy(call), call.in<float>(), call.size, out);
  thrust::sort(thrust_policy(call), out, out + call.size);
}

// Sorting 32-bit indices and widening them afterwards moves fewer bytes than sorting wide ones.
void cub_argsort(Call& call) {
  const auto keys = temporary<float>(call, call.size);
  const auto before = temporary<int>(call, call.size);
  const auto after = temporary<int>(call, call.size);
  thrust::sequence(thrust_policy(call), before.get(), before.get() + call.size);
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceRadixSort::SortPairs(scratch, nbytes, call.in<float>(), keys.get(),
                                           before.get(), after.get(), call.count(), 0,
                                           8 * sizeof(float), call.stream);
  });
  thrust::copy_n(thrust_policy(call), after.get(), call.size, call.out<std::int64_t>());
}

#if WEFT_BENCH_NEW_CUB
// CUB finds the elements in no order, so they are then sorted with their positions.
void cub_top(Call& call) {
  namespace execution = cuda::execution;
  const int k = static_cast<int>(call.parameter);
  const auto values = temporary<float>(call, k);
  const auto before = temporary<int>(call, k);
  const auto after = temporary<int>(call, k);
  const cuda::std::execution::env options{cuda::stream_ref(call.stream),
                                          execution::require(execution::determinism::not_guaranteed,
                                                             execution::output_ordering::unsorted)};
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceTopK::MaxPairs(scratch, nbytes, call.in<float>(), values.get(),
                                     thrust::counting_iterator<int>(0), before.get(), call.count(),
                                     k, options);
  });
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceRadixSort::SortPairsDescending(scratch, nbytes, values.get(),
                                                     call.out<float>(), before.get(), after.get(),
                                                     k, 0, 8 * sizeof(float), call.stream);
  });
}
#endif

}  // namespace
}  // namespace weft::bench

WEFT_BENCH_EXPORT(cub_sort_float32, cub_sort<float>)
WEFT_BENCH_EXPORT(cub_sort_int32, cub_sort<std::int32_t>)
WEFT_BENCH_EXPORT(cub_sort_int64, cub_sort<std::int64_t>)
WEFT_BENCH_EXPORT(cub_argsort_float32, cub_argsort)
WEFT_BENCH_EXPORT(thrust_sort_float32, thrust_sort)
#if WEFT_BENCH_NEW_CUB
WEFT_BENCH_EXPORT(cub_top_float32, cub_top)
#endif
