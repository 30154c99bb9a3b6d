// The tuned numbers of matrix products.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::cuda::linalg_tuning {

// A graph keeps the workspace of each call, so only large products get the size that cuBLAS advises
// for recent GPUs. Their size is MatMulTask::work().
constexpr double k_least_large_work = 0x1p30;
constexpr uint64_t k_large_workspace_bytes = uint64_t{32} << 20U;
constexpr uint64_t k_small_workspace_bytes = uint64_t{1} << 20U;

}  // namespace weft::impl::cuda::linalg_tuning
