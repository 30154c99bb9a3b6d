// The tuned numbers of searches and histograms on the CPU.
#pragma once

#include <cstdint>

namespace weft::impl::cpu::search_tuning {

// So few integers are sorted in less time than it takes to learn their range.
inline constexpr int64_t k_most_quickly_sorted = 4096;
// Hashing is in vain if the values are many. From so many elements, finding that out costs little
// beside the sort.
inline constexpr int64_t k_least_hashed = int64_t{1} << 16U;

}  // namespace weft::impl::cpu::search_tuning
