#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/cpu/engine/tuning.hpp"

namespace weft::impl::cpu {

// Fills from `out` up to `end`, and perhaps further, but never from `limit` on. Whole pieces spare
// short runs a branch on their length.
template <class Word>
[[gnu::always_inline]] inline void fill_run(Word* out, Word* end, const Word* limit, Word value) {
  constexpr int64_t k_piece = std::min<int64_t>(engine_tuning::k_fill_piece_bytes / sizeof(Word),
                                                engine_tuning::k_longest_fill_piece);
  if (limit - end < k_piece) {
    std::fill(out, end, value);
    return;
  }
  do {
    for (int64_t i = 0; i < k_piece; ++i) {
      out[i] = value;
    }
    out += k_piece;
  } while (out < end);
}

}  // namespace weft::impl::cpu
