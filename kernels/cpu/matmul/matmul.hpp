#pragma once

#include "kernels/cpu/matmul/openblas.hpp"

namespace weft::impl::cpu {

void execute(const MatMulTask& task);

}  // namespace weft::impl::cpu
