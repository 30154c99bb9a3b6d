// Writing the runs of a repeat straight from their values.
#pragma once

#include <algorithm>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/tasks/index.hpp"
#include "kernels/cpu/engine/fill_run.hpp"

namespace weft::impl::cpu {

// A value may be several elements, and is aligned only as one of them.
template <class Bits>
struct [[gnu::packed]] Unaligned {
  Bits bits;
};

// Writes the values from `first` up to `last`, counted through all the lines.
template <class Word>
void repeat_values(const RunPositionsTask& task, int64_t first, int64_t last) {
  const int64_t* ends = task.ends;
  const int64_t runs = task.run_count;
  const int64_t length = task.length;
  auto* repeated = reinterpret_cast<Word*>(task.repeated);
  int64_t run = std::upper_bound(ends, ends + runs, first % length) - ends;
  for (int64_t line = first / length; first < last; ++line, run = 0) {
    const Word* values = reinterpret_cast<const Word*>(task.values) + (line * runs);
    const int64_t start = line * length;
    const int64_t stop = std::min(start + length, last);
    for (; run < runs && first < stop; ++run) {
      const int64_t end = start + std::clamp(ends[run], first - start, stop - start);
      fill_run(repeated + first, repeated + end, repeated + last, values[run]);
      first = end;
    }
    std::fill(repeated + first, repeated + stop, Word{});
    first = stop;
  }
}

inline auto find_repeat_values(int value_bytes) {
  switch (value_bytes) {
    case RunPositionsTask::k_widest_value:
      return &repeat_values<Unaligned<uint128_t[2]>>;
    default:
      return visit_width(value_bytes,
                         []<class Word>(Word) { return &repeat_values<Unaligned<Word>>; });
  }
}

}  // namespace weft::impl::cpu
