#pragma once

#include "kernels/common/tasks/adjacent.hpp"
#include "kernels/common/tasks/scan.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const AdjacentTask& task);
void execute(const Launcher& launcher, const ScanTask& task);
void execute(const Launcher& launcher, const RunsTask& task);

}  // namespace weft::impl::cuda
