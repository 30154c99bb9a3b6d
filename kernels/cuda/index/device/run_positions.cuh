// See RunPositionsTask in kernels/common/tasks/index.hpp.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct RunPositions : RunPositionsParameters {
  static constexpr int k_share = index_tuning::k_block_positions;

  // The runs of a block's first and last positions bound the search for the others.
  WEFT_DEVICE_FUNCTION void fill() const {
    __shared__ int64_t bounds[2];
    const int64_t last = least(first() + k_share, length);
    if (threadIdx.x < 2) {
      bounds[threadIdx.x] =
          scalar::first_after(ends, threadIdx.x == 0 ? first() : last - 1, 0, run_count);
    }
    __syncthreads();
    for (int64_t i = first() + threadIdx.x; i < last; i += k_block_size) {
      positions[i] = scalar::first_after(ends, i, bounds[0], bounds[1]);
    }
  }

 private:
  static WEFT_DEVICE_FUNCTION int64_t first() { return static_cast<int64_t>(blockIdx.x) * k_share; }
};

}  // namespace weft::impl::cuda::device
