#pragma once

#include "kernels/common/tasks/scan.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const ScanTask& task);

KernelPlan plan_runs(const RunsTask& task);

}  // namespace weft::impl::cuda
