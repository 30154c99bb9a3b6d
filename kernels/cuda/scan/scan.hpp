#pragma once

#include "kernels/common/scan_tasks.hpp"
#include "kernels/cuda/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const ScanTask& task);

KernelPlan plan_runs(const RunsTask& task);

}  // namespace weft::impl::cuda
