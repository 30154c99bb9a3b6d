#pragma once

#include "kernels/common/tasks/reduce.hpp"

namespace weft::impl::cpu {

// For a task that is_staged().
void execute_in_stages(const ReduceTask& task);

}  // namespace weft::impl::cpu
