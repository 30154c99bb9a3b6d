#pragma once

#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

KernelPlan plan_reduction(const ReduceTask& task, int multiprocessors);

}  // namespace weft::impl::cuda
