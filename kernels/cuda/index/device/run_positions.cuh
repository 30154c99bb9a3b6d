// See RunPositionsTask in kernels/common/tasks/index.hpp.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct RunPositions {
  static constexpr int k_share = Config::k_share;  // of the positions, for a block

  GlobalPtr<int64_t> ends;
  int64_t run_count;
  GlobalPtr<int64_t> positions;
  int64_t length;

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
