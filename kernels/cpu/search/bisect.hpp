// Branchless binary search, of many queries interleaved.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/cpu/search/tuning.hpp"

namespace weft::impl::cpu {

// Searches the `length` places from each of `positions` on, for `count` queries from number
// `first_query` on. They go in step and without branches, so that their loads overlap.
template <class Passes>
[[gnu::always_inline]] inline void bisect_in_step(int64_t length, int64_t* positions,
                                                  int64_t first_query, int64_t count,
                                                  const Passes& passes) {
  for (int64_t remaining = length; remaining > 0; remaining /= 2) {
    const int64_t probe = (remaining - 1) / 2;
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; ++i) {
      const int64_t position = positions[i];
      const int64_t mask = -static_cast<int64_t>(passes(position + probe, first_query + i));
      positions[i] = position + ((probe + 1) & mask);
    }
  }
}

// For each of `count` queries, finds the first position from `first` up to `last` for which
// passes(position, query) is false, or else `last`.
template <class Passes>
void bisect_all(int64_t first, int64_t last, int64_t* positions, int64_t count,
                const Passes& passes) {
  constexpr int64_t k_group = search_tuning::k_searches_in_registers;
  int64_t done = 0;
  for (; last - first <= search_tuning::k_cached_length && done + k_group <= count;
       done += k_group) {
    std::array<int64_t, k_group> group{};
    group.fill(first);
    bisect_in_step(last - first, group.data(), done, k_group, passes);
    std::ranges::copy(group, positions + done);
  }
  std::fill(positions + done, positions + count, first);
  bisect_in_step(last - first, positions + done, done, count - done, passes);
}

}  // namespace weft::impl::cpu
