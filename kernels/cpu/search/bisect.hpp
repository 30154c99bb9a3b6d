#pragma once

#include <algorithm>
#include <cstdint>

namespace weft::impl::cpu {

// For each of `count` queries, finds the first position from `first` up to `last` for which
// passes(position, query) is false, or else `last`. The searches go in step and without branches,
// so that their cache misses overlap.
template <class Passes>
void bisect_all(int64_t first, int64_t last, int64_t* positions, int64_t count,
                const Passes& passes) {
  std::fill_n(positions, count, first);
  for (int64_t remaining = last - first; remaining > 0; remaining /= 2) {
    const int64_t probe = (remaining - 1) / 2;
#pragma GCC unroll 4
    for (int64_t query = 0; query < count; ++query) {
      const int64_t position = positions[query];
      const int64_t mask = -static_cast<int64_t>(passes(position + probe, query));
      positions[query] = position + ((probe + 1) & mask);
    }
  }
}

}  // namespace weft::impl::cpu
