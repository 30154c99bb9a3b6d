#pragma once

#include "kernels/common/random_task.hpp"
#include "kernels/cuda/kernel_plan.hpp"

namespace weft::impl::cuda {

KernelPlan plan_random(const RandomTask& task);

}  // namespace weft::impl::cuda
