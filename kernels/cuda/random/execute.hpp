#pragma once

#include "kernels/common/tasks/random.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const RandomTask& task);

}  // namespace weft::impl::cuda
