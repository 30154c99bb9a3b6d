#pragma once

#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl::cpu {

void execute(const ElementwiseTask& task);

// Takes AdjacentTask::pairs(). Each element reads one that is written after it, so the tiles go in
// order, on the calling thread.
void execute_in_place(const ElementwiseTask& pairs);

}  // namespace weft::impl::cpu
