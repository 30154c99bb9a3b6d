#pragma once

#include "kernels/common/backend.hpp"

namespace weft::impl::cuda {

// A GPU to plan for, with the least shared memory of any that Weft supports.
inline DeviceProperties small_gpu() {
  DeviceProperties gpu;
  gpu.local_mem_size = 64 << 10;
  gpu.compute_units = 40;
  gpu.cache_size = 4 << 20;
  return gpu;
}

}  // namespace weft::impl::cuda
