#pragma once

#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl::cpu {

void execute(const ReduceTask& task);

}  // namespace weft::impl::cpu
