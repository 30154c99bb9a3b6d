// The work of kernels/scalar/mending.hpp, with a block for each item.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/linalg/device/parameters.hpp"

namespace weft::impl::cuda::device {

struct BlockTeam {
  template <class Body>
  WEFT_DEVICE_FUNCTION void each_own(int first, int last, const Body& body) const {
#pragma unroll 1
    for (int i = first + static_cast<int>(threadIdx.x); i < last;
         i += static_cast<int>(blockDim.x)) {
      body(i);
    }
  }

  WEFT_DEVICE_FUNCTION void sync() const { __syncthreads(); }
};

template <class Config>
struct MendingByBlocks : MendingParameters {
  using T = typename Config::Element;

  WEFT_DEVICE_FUNCTION void run() const {
    T* const own_room = reinterpret_cast<T*>(room.get()) + (blockIdx.x * mending.side);
    for (int64_t item = blockIdx.x; item < mending.items(); item += gridDim.x) {
      mending.mend_if_flagged(BlockTeam(), item, own_room);
    }
  }
};

}  // namespace weft::impl::cuda::device
