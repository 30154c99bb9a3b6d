// Plain CUDA beside Weft: the benchmark's own kernels and pool.
// All work is queued on cuda_stream(), unless a stream is given.
#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>
#include <stdexcept>
#include <string>

#include "tests/bench/machine.hpp"

namespace weft::bench {

inline void check_cuda(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
  }
}

inline cudaStream_t cuda_stream(const WeftStream* queue = stream()) {
  return static_cast<cudaStream_t>(WeftStream_GetNative(queue));
}

// A pool that is not Weft's and, like Weft's, keeps the memory it has had.
cudaMemPool_t peer_pool();

void launch_fill_random(float* data, std::int64_t count, std::uint64_t seed);
void launch_add(const float* a, const float* b, float* out, int count, cudaStream_t queue);
void launch_empty(cudaStream_t queue);

}  // namespace weft::bench
