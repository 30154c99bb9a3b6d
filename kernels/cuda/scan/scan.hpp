#pragma once

#include "kernels/common/tasks/scan.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

KernelPlan plan_runs(const RunsTask& task);

}  // namespace weft::impl::cuda
