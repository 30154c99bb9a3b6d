#pragma once

#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const AdjacentTask& task);

}  // namespace weft::impl::cuda
