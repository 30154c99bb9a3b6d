// Plain CUDA beside Weft: the benchmark's own kernels, and CUB and Thrust as peers.
// All work is queued on cuda_stream(), unless a stream is given.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <memory>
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
std::shared_ptr<void> peer_allocate(std::size_t nbytes);

void launch_fill_random(void* data, WeftDType dtype, std::int64_t count, std::uint64_t seed);
void launch_add(const float* a, const float* b, float* out, int count, cudaStream_t queue);
void launch_empty(cudaStream_t queue);

enum class PeerLibrary : std::uint8_t { cub, thrust };

// out[i] = x[i] - x[i-1] for float32, int64 or uint8. `out` may be `x`.
void peer_adjacent_difference(PeerLibrary library, WeftDType dtype, const void* x, void* out,
                              std::int64_t count);

// out[i] = a[i] - b[i], which is how they take differences along an outer axis.
void peer_subtract(PeerLibrary library, const float* a, const float* b, float* out,
                   std::int64_t count);

void cub_sum(const float* x, float* out, std::int64_t count);

}  // namespace weft::bench
