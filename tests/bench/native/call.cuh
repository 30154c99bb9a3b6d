// What the functions of this library share. weftbench/native.py calls them, by names such as
// cub_sort_float32, and each returns NULL or an error's message.
#pragma once

#include <cuda_runtime_api.h>
#include <thrust/system/cuda/execution_policy.h>

#include <cstddef>
#include <cstdint>
#include <cub/version.cuh>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>

// Whether there are top-k, segmented scans, searches and sums of equal segments.
#define WEFT_BENCH_NEW_CUB (CUB_VERSION >= 300600)

namespace weft::bench {

struct Call {
  const void* inputs[4];
  void* output;
  std::int64_t size;
  std::int64_t parameter;
  cudaStream_t stream;

  template <class T>
  const T* in(int index = 0) const {
    return static_cast<const T*>(inputs[index]);
  }
  template <class T>
  T* out() const {
    return static_cast<T*>(output);
  }
  // 32-bit counts are CUB's fastest form, and no array here is longer.
  int count() const { return static_cast<int>(size); }
};

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

// Like Weft's, this pool keeps the memory it has had.
inline cudaMemPool_t create_pool() {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties));
  std::uint64_t keep = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep));
  return pool;
}

// Also gives Thrust its scratch memory; its own cudaMalloc would wait for the device.
struct PoolAllocator {
  using value_type = char;

  char* allocate(std::size_t nbytes) const {
    static cudaMemPool_t pool = create_pool();
    void* data = nullptr;
    check(cudaMallocFromPoolAsync(&data, nbytes, pool, stream));
    return static_cast<char*>(data);
  }
  void deallocate(void* data, std::size_t /*nbytes*/ = 0) const { cudaFreeAsync(data, stream); }

  cudaStream_t stream;
};

template <class T>
std::shared_ptr<T> temporary(const Call& call, std::size_t count) {
  const PoolAllocator allocator{call.stream};
  return {reinterpret_cast<T*>(allocator.allocate(count * sizeof(T))),
          [allocator](T* data) { allocator.deallocate(data); }};
}

inline auto thrust_policy(const Call& call) {
  return thrust::cuda::par_nosync(PoolAllocator{call.stream}).on(call.stream);
}

// Calls a CUB algorithm twice: for the size of its scratch memory, and with it.
template <class Algorithm>
void with_scratch(const Call& call, const Algorithm& algorithm) {
  std::size_t nbytes = 0;
  check(algorithm(nullptr, nbytes));
  check(algorithm(temporary<char>(call, nbytes + 1).get(), nbytes));
}

inline const char* guarded(void (*function)(Call&), Call& call) {
  static std::string message;
  try {
    function(call);
    return nullptr;
  } catch (const std::exception& error) {
    message = error.what();
    return message.c_str();
  }
}

}  // namespace weft::bench

#define WEFT_BENCH_EXPORT(name, function)                \
  extern "C" const char* name(weft::bench::Call* call) { \
    using namespace weft::bench;                         \
    return guarded(function, *call);                     \
  }
