#pragma once

#include "kernels/common/tasks/search.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const HistogramTask& task);
void execute(const Launcher& launcher, const SearchTask& task);
void execute(const Launcher& launcher, const HashTask& task);

}  // namespace weft::impl::cuda
