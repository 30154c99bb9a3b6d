// The matrix product, by cuBLAS, which is opened on first use.
#pragma once

#include "kernels/common/tasks/linalg.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const MatMulTask& task);

}  // namespace weft::impl::cuda
