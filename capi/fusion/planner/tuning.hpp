// The tuned numbers of the planner. Weights are those of weight_of().
#pragma once

#include <cstdint>

namespace weft::impl::fusion::planner_tuning {

// The size of a kernel

// It bounds the time to compile, to a few tenths of a second.
inline constexpr int k_most_weight = 512;
// More would leave a GPU's threads too few registers.
inline constexpr int k_most_operands = 32;
// A kernel grows past both rather than store an array of pairs. One that unrolls short rows may
// always have so many operands, since it loads only an element of each.
inline constexpr int k_most_weight_for_pairs = 2048;
inline constexpr int k_most_operands_ever = 64;

// What is stored

// A smaller value is stored if it has a handle, whatever it was made from: keeping it pending would
// save less than it costs.
inline constexpr uint64_t k_least_kept_bytes = uint64_t{256} << 10U;
// A value that is larger than its sources is never stored to save work, if it would take one part
// in so many of the memory.
inline constexpr uint64_t k_memory_per_unstored_byte = 16;

// Layouts

// An operand is too slow to walk along a reduction if its neighbours there are this far apart,
// though nearer along another axis, and it has at least one element for so many of the kernel's.
inline constexpr int64_t k_least_crossing_stride = 16;
inline constexpr int64_t k_most_crossing_repeats = 4;

}  // namespace weft::impl::fusion::planner_tuning
