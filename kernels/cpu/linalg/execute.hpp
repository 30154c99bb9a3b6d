#pragma once

#include "kernels/cpu/linalg/openblas.hpp"

namespace weft::impl::cpu {

void execute(const MatMulTask& task);

}  // namespace weft::impl::cpu
