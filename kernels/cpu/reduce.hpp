#pragma once

#include "kernels/common/tasks.hpp"

namespace weft::impl::cpu {

void execute(const ReduceTask& task);

}  // namespace weft::impl::cpu
