#pragma once

#include "kernels/common/tasks/elementwise.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const ElementwiseTask& task);

}  // namespace weft::impl::cuda
