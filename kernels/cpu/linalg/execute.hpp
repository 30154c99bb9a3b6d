#pragma once

#include "kernels/common/tasks/factor.hpp"
#include "kernels/cpu/linalg/openblas.hpp"

namespace weft::impl::cpu {

void execute(const MatMulTask& task);
void execute(const SmallMatrixTask& task);
void execute(const LapackTask& task);

// Routine::mend.
void mend(DType dtype, const scalar::Mending& mending);

}  // namespace weft::impl::cpu
