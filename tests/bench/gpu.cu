#include "tests/bench/gpu.hpp"

#include <thrust/adjacent_difference.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform.h>

#include <cub/device/device_adjacent_difference.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>

#include "tests/bench/random.hpp"

namespace weft::bench {
namespace {

constexpr int k_block_size = 256;

__global__ void fill_random_kernel(void* data, WeftDType dtype, std::int64_t count,
                                   std::uint64_t seed) {
  const std::int64_t index = (std::int64_t{blockIdx.x} * k_block_size) + threadIdx.x;
  if (index < count) {
    store_random(data, dtype, seed, index);
  }
}

__global__ void add_kernel(const float* a, const float* b, float* out, int count) {
  const int index = static_cast<int>((blockIdx.x * k_block_size) + threadIdx.x);
  if (index < count) {
    out[index] = a[index] + b[index];
  }
}

__global__ void empty_kernel() {}

unsigned blocks_for(std::int64_t count) {
  return static_cast<unsigned>((count + k_block_size - 1) / k_block_size);
}

cudaMemPool_t create_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = WeftDevice_GetOrdinal(device());
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &properties));
  std::uint64_t keep = UINT64_MAX;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  return pool;
}

// Gives Thrust its scratch memory from the pool; its own cudaMalloc would wait for the device.
struct PoolAllocator {
  using value_type = char;

  static char* allocate(std::size_t nbytes) {
    void* data = nullptr;
    check_cuda(cudaMallocFromPoolAsync(&data, nbytes, peer_pool(), cuda_stream()));
    return static_cast<char*>(data);
  }
  static void deallocate(void* data, std::size_t /*nbytes*/ = 0) {
    cudaFreeAsync(data, cuda_stream());
  }
};

template <class Call>
void with_scratch(const Call& call) {
  std::size_t nbytes = 0;
  check_cuda(call(nullptr, nbytes));
  check_cuda(call(peer_allocate(nbytes + 1).get(), nbytes));
}

// 32-bit counts are CUB's fastest form.
int narrow_count(std::int64_t count) {
  if (count > INT32_MAX) {
    throw std::runtime_error("the peers take fewer than 2^31 elements");
  }
  return static_cast<int>(count);
}

template <class T>
void adjacent_difference(PeerLibrary library, const void* input, void* output, int count) {
  const auto* x = static_cast<const T*>(input);
  auto* out = static_cast<T*>(output);
  const cuda::std::minus<T> minus;
  if (library == PeerLibrary::thrust) {
    PoolAllocator allocator;
    const auto policy = thrust::cuda::par_nosync(allocator).on(cuda_stream());
    thrust::adjacent_difference(policy, x, x + count, out, minus);
    return;
  }
  with_scratch([&](void* scratch, std::size_t& nbytes) {
    using Cub = cub::DeviceAdjacentDifference;
    return x == out ? Cub::SubtractLeft(scratch, nbytes, out, count, minus, cuda_stream())
                    : Cub::SubtractLeftCopy(scratch, nbytes, x, out, count, minus, cuda_stream());
  });
}

}  // namespace

cudaMemPool_t peer_pool() {
  static cudaMemPool_t pool = create_pool();
  return pool;
}

std::shared_ptr<void> peer_allocate(std::size_t nbytes) {
  return {PoolAllocator::allocate(nbytes), [](void* data) { PoolAllocator::deallocate(data); }};
}

void launch_fill_random(void* data, WeftDType dtype, std::int64_t count, std::uint64_t seed) {
  fill_random_kernel<<<blocks_for(count), k_block_size, 0, cuda_stream()>>>(data, dtype, count,
                                                                            seed);
  check_cuda(cudaGetLastError());
}

void launch_add(const float* a, const float* b, float* out, int count, cudaStream_t queue) {
  add_kernel<<<blocks_for(count), k_block_size, 0, queue>>>(a, b, out, count);
}

void launch_empty(cudaStream_t queue) {
  empty_kernel<<<1, 1, 0, queue>>>();
}

void peer_adjacent_difference(PeerLibrary library, WeftDType dtype, const void* x, void* out,
                              std::int64_t count) {
  if (dtype == WEFT_DTYPE_UINT8) {
    adjacent_difference<std::uint8_t>(library, x, out, narrow_count(count));
  } else if (dtype == WEFT_DTYPE_INT64) {
    adjacent_difference<std::int64_t>(library, x, out, narrow_count(count));
  } else {
    adjacent_difference<float>(library, x, out, narrow_count(count));
  }
}

void peer_subtract(PeerLibrary library, const float* a, const float* b, float* out,
                   std::int64_t count) {
  const cuda::std::minus<float> minus;
  if (library == PeerLibrary::thrust) {
    thrust::transform(thrust::cuda::par_nosync.on(cuda_stream()), a, a + count, b, out, minus);
  } else {
    check_cuda(cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), out,
                                               narrow_count(count), minus, cuda_stream()));
  }
}

void cub_sum(const float* x, float* out, std::int64_t count) {
  with_scratch([&](void* scratch, std::size_t& nbytes) {
    return cub::DeviceReduce::Sum(scratch, nbytes, x, out, narrow_count(count), cuda_stream());
  });
}

}  // namespace weft::bench
