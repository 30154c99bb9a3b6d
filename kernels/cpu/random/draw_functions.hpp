// The distributions as loops, for the instruction set of the machine that runs them.
#pragma once

#include "kernels/common/tasks/random.hpp"

namespace weft::impl::cpu {

// Writes the values of `count` Philox blocks, from `position` on, side by side. It takes at most
// random_tuning::k_most_blocks.
using DrawFunction = void (*)(const RandomTask& task, uint64_t position, int64_t count, void* out);

DrawFunction find_draw_function(const RandomTask& task);

}  // namespace weft::impl::cpu
