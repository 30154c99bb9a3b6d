#pragma once

#include "kernels/cuda/driver/host_copies.hpp"
#include "kernels/cuda/driver/pool.hpp"
#include "kernels/cuda/jit/kernel_cache.hpp"
#include "kernels/cuda/jit/module_loader.hpp"

namespace weft::impl::cuda {

// What all streams of one GPU share.
struct Gpu {
  Gpu(int ordinal, PoolAccount& account) : context(ordinal), pool(context, account) {}

  Context context;
  Pool pool;
  KernelCache kernels{context};
  ModuleLoader modules{context, pool};
  HostCopies host_copies{context};
};

// For a backend that is a GPU's.
Gpu& gpu_of(Backend& backend);

}  // namespace weft::impl::cuda
