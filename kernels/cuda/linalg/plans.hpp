#pragma once

#include "kernels/common/tasks/factor.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

KernelPlan plan_small_matrices(const SmallMatrixTask& task);
// For Routine::mend.
KernelPlan plan_mending(DType dtype, const scalar::Mending& mending);

}  // namespace weft::impl::cuda
