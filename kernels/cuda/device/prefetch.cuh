#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::cuda::device {

// Starts to bring the memory around an address into the second-level cache.
WEFT_DEVICE_FUNCTION void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

}  // namespace weft::impl::cuda::device
