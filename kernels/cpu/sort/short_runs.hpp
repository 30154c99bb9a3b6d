// Sorting runs too short to repay the set-up of Highway's sort, which asks the system for a random
// seed on every call. Many are sorted side by side by a bitonic network, each in a vector lane; a
// single one by rank sort.
#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/cpu/sort/tuning.hpp"

namespace weft::impl::cpu {

// So many rows stay in the cache while they are worked on. It is 1 for long rows.
inline int64_t rows_to_sort_together(int64_t length) {
  return std::max<int64_t>(
      sort_tuning::k_longest_run_of_many / length * sort_tuning::k_runs_at_once, 1);
}

// Sorts runs that follow each other, of unsigned words of `width` bytes.
void sort_short_runs(int width, void* words, int64_t runs, int length);

}  // namespace weft::impl::cpu
