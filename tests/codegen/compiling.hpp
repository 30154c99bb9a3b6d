#pragma once

#include "kernels/cuda/jit/kernel_source.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cuda {

// For the oldest GPU, whose assembler refuses more shared memory than a block may declare.
inline std::string ptx_of(const KernelPlan& plan) {
  const CompiledModule module = compile(compile_request(plan, 75));
  CHECK(module.log.empty());
  CHECK_FALSE(module.image.empty());
  return module.ptx;
}

}  // namespace weft::impl::cuda
