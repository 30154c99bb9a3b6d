// Differences, elementwise operations, take and searchsorted.
#include <cuda_fp16.h>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/gather.h>
#include <thrust/transform.h>

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>

#include "tests/bench/native/call.cuh"

#if WEFT_BENCH_NEW_CUB
#include <cub/device/device_find.cuh>
#endif

namespace weft::bench {
namespace {

struct Formula {
  __device__ float operator()(float a, float b, float c, float d) const {
    return (a * b) + (c * sinf(d));
  }
};

struct ToHalf {
  __device__ __half operator()(float x) const { return __float2half(x); }
};

template <class Out, class Function, class... Inputs>
void cub_transform(const Call& call, Out* out, int count, Function function, Inputs... inputs) {
  check(cub::DeviceTransform::Transform(cuda::std::make_tuple(inputs...), out, count, function,
                                        call.stream));
}

// Down the rows of a matrix, a difference is a subtraction of two shifted ranges.
int copy_first_row(const Call& call, std::size_t item_size) {
  check(cudaMemcpyAsync(call.output, call.inputs[0], call.parameter * item_size,
                        cudaMemcpyDeviceToDevice, call.stream));
  return static_cast<int>(call.parameter);
}

template <class T>
void cub_adjacent_difference(Call& call) {
  const cuda::std::minus<T> minus;
  const T* x = call.in<T>();
  if (call.parameter > 1) {
    const int row = copy_first_row(call, sizeof(T));
    cub_transform(call, call.out<T>() + row, call.count() - row, minus, x + row, x);
    return;
  }
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceAdjacentDifference::SubtractLeftCopy(scratch, nbytes, x, call.out<T>(),
                                                           call.count(), minus, call.stream);
  });
}

template <class T>
void thrust_adjacent_difference(Call& call) {
  const cuda::std::minus<T> minus;
  const T* x = call.in<T>();
  if (call.parameter > 1) {
    const int row = copy_first_row(call, sizeof(T));
    thrust::transform(thrust_policy(call), x + row, x + call.size, x, call.out<T>() + row, minus);
    return;
  }
  thrust::adjacent_difference(thrust_policy(call), x, x + call.size, call.out<T>(), minus);
}

void cub_in_place(Call& call) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceAdjacentDifference::SubtractLeft(
        scratch, nbytes, call.out<float>(), call.count(), cuda::std::minus<float>(), call.stream);
  });
}

template <class T>
void cub_add(Call& call) {
  cub_transform(call, call.out<T>(), call.count(), cuda::std::plus<T>(), call.in<T>(0),
                call.in<T>(1));
}

template <class T>
void thrust_add(Call& call) {
  const T* a = call.in<T>(0);
  thrust::transform(thrust_policy(call), a, a + call.size, call.in<T>(1), call.out<T>(),
                    cuda::std::plus<T>());
}

void cub_to_half(Call& call) {
  cub_transform(call, call.out<__half>(), call.count(), ToHalf(), call.in<float>());
}

void thrust_to_half(Call& call) {
  const auto* x = call.in<float>();
  thrust::transform(thrust_policy(call), x, x + call.size, call.out<__half>(), ToHalf());
}

void cub_formula(Call& call) {
  cub_transform(call, call.out<float>(), call.count(), Formula(), call.in<float>(0),
                call.in<float>(1), call.in<float>(2), call.in<float>(3));
}

void thrust_take(Call& call) {
  const auto* indices = call.in<std::int64_t>(1);
  thrust::gather(thrust_policy(call), indices, indices + call.size, call.in<float>(0),
                 call.out<float>());
}

void thrust_searchsorted(Call& call) {
  const auto* edges = call.in<float>(0);
  const auto* x = call.in<float>(1);
  thrust::lower_bound(thrust_policy(call), edges, edges + call.parameter, x, x + call.size,
                      call.out<std::int64_t>());
}

#if WEFT_BENCH_NEW_CUB
void cub_searchsorted(Call& call) {
  with_scratch(call, [&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceFind::LowerBound(
        scratch, nbytes, call.in<float>(0), static_cast<int>(call.parameter), call.in<float>(1),
        call.count(), call.out<std::int64_t>(), cuda::std::less<float>(), call.stream);
  });
}
#endif

}  // namespace
}  // namespace weft::bench

extern "C" int cub_version() {
  return CUB_VERSION;
}

WEFT_BENCH_EXPORT(cub_adjacent_difference_float32, cub_adjacent_difference<float>)
WEFT_BENCH_EXPORT(cub_adjacent_difference_int64, cub_adjacent_difference<std::int64_t>)
WEFT_BENCH_EXPORT(cub_adjacent_difference_uint8, cub_adjacent_difference<std::uint8_t>)
WEFT_BENCH_EXPORT(cub_adjacent_in_place_float32, cub_in_place)
WEFT_BENCH_EXPORT(cub_add_float32, cub_add<float>)
WEFT_BENCH_EXPORT(cub_add_uint8, cub_add<std::uint8_t>)
WEFT_BENCH_EXPORT(cub_to_float16_float32, cub_to_half)
WEFT_BENCH_EXPORT(cub_formula_float32, cub_formula)
#if WEFT_BENCH_NEW_CUB
WEFT_BENCH_EXPORT(cub_searchsorted_float32, cub_searchsorted)
#endif

WEFT_BENCH_EXPORT(thrust_adjacent_difference_float32, thrust_adjacent_difference<float>)
WEFT_BENCH_EXPORT(thrust_adjacent_difference_int64, thrust_adjacent_difference<std::int64_t>)
WEFT_BENCH_EXPORT(thrust_adjacent_difference_uint8, thrust_adjacent_difference<std::uint8_t>)
WEFT_BENCH_EXPORT(thrust_adjacent_in_place_float32, thrust_adjacent_difference<float>)
WEFT_BENCH_EXPORT(thrust_add_float32, thrust_add<float>)
WEFT_BENCH_EXPORT(thrust_add_uint8, thrust_add<std::uint8_t>)
WEFT_BENCH_EXPORT(thrust_to_float16_float32, thrust_to_half)
WEFT_BENCH_EXPORT(thrust_take_float32, thrust_take)
WEFT_BENCH_EXPORT(thrust_searchsorted_float32, thrust_searchsorted)
