// The distributions as loops, for the instruction set of the machine that runs them.
#pragma once

#include "kernels/common/tasks/random.hpp"

namespace weft::impl::cpu {

// The most that one call takes; their values fit the first-level cache.
inline constexpr int64_t k_most_blocks = 512;

// Writes the values of `count` Philox blocks, from `position` on, side by side.
using DrawFunction = void (*)(const RandomTask& task, uint64_t position, int64_t count, void* out);

DrawFunction find_draw_function(const RandomTask& task);

}  // namespace weft::impl::cpu
