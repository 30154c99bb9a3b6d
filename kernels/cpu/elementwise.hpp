#pragma once

#include "kernels/common/tasks.hpp"

namespace weft::impl::cpu {

void execute(const ElementwiseTask& task);
void execute(const AdjacentTask& task);

}  // namespace weft::impl::cpu
