#pragma once

#include "kernels/cuda/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const AdjacentTask& task);

}  // namespace weft::impl::cuda
