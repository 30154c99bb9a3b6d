#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#include "kernels/common/dtype.hpp"

namespace weft::impl::cuda {

// Contiguous elements of 4 or 8 bytes. The output is the input, or does not overlap it.
struct DifferenceRun {
  const void* input;
  void* output;
  int64_t count;
  DType dtype;
  bool left;
};

cudaError_t cub_adjacent_difference(void* scratch, size_t& scratch_bytes, const DifferenceRun& run,
                                    cudaStream_t stream);

}  // namespace weft::impl::cuda
