#pragma once

#include "kernels/common/sort_tasks.hpp"
#include "kernels/cuda/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const SortTask& task);
void execute(const Launcher& launcher, const QuantileTask& task);

}  // namespace weft::impl::cuda
