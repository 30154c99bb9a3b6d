#pragma once

#include "kernels/common/tasks/reduce.hpp"

namespace weft::impl::cpu {

void execute(const ReduceTask& task);

}  // namespace weft::impl::cpu
