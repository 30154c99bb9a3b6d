#pragma once

#include "kernels/common/tasks/random.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

KernelPlan plan_random(const RandomTask& task);

}  // namespace weft::impl::cuda
