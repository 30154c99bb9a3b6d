// Sorting runs too short to repay the set-up of Highway's sort, which asks the system for a random
// seed on every call.
#pragma once

#include <algorithm>
#include <cstdint>

namespace weft::impl::cpu {

// The longest runs that are best sorted here: one by one, and when there are k_runs_at_once or
// more.
inline constexpr int k_longest_single_run = 64;
inline constexpr int k_longest_run_of_many = 1024;
inline constexpr int k_runs_at_once = 16;

// So many rows stay in the cache while they are worked on. It is 1 for long rows.
inline int64_t rows_to_sort_together(int64_t length) {
  return std::max<int64_t>(k_longest_run_of_many / length * k_runs_at_once, 1);
}

// Sorts runs that follow each other, of unsigned words of `width` bytes.
void sort_short_runs(int width, void* words, int64_t runs, int length);

}  // namespace weft::impl::cpu
