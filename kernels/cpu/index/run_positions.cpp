#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/error.hpp"
#include "kernels/common/index_tasks.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/tiles.hpp"

namespace weft::impl::cpu {
namespace {

constexpr int64_t k_block = 2048;
// A block with no more is filled a run at a time.
constexpr int64_t k_few_runs = k_block / 32;

// Short runs are marked where they start, and the marks are carried forward, so that no branch
// depends on a count.
void fill_block(const RunPositionsTask& task, int64_t first, int64_t last) {
  int64_t run = std::upper_bound(task.ends, task.ends + task.run_count, first) - task.ends;
  if (run + k_few_runs < task.run_count && task.ends[run + k_few_runs] >= last) {
    for (; first < last; ++run) {
      const int64_t end = std::clamp(task.ends[run], first, last);
      std::fill(task.positions + first, task.positions + end, run);
      first = end;
    }
    return;
  }
  std::fill(task.positions + first, task.positions + last, run);
  for (; run < task.run_count && task.ends[run] < last; ++run) {
    task.positions[std::max(task.ends[run], first)] = run + 1;
  }
  int64_t current = 0;
  for (int64_t i = first; i < last; ++i) {
    current = std::max(current, task.positions[i]);
    task.positions[i] = current;
  }
}

// Fills from `out` up to `end`, and perhaps further, but never from `limit` on. Whole pieces spare
// short runs a branch on their length.
template <class Word>
void fill_run(Word* out, Word* end, const Word* limit, Word value) {
  constexpr int64_t k_piece = std::min<int64_t>(64 / sizeof(Word), 32);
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

// Writes the elements from `first` up to `last`, counted through all the lines.
template <class Word>
void repeat_values(const RunPositionsTask& task, int64_t first, int64_t last) {
  const int64_t* ends = task.ends;
  const int64_t runs = task.run_count;
  const int64_t length = task.length;
  auto* repeated = reinterpret_cast<Word*>(task.repeated);
  int64_t run = std::upper_bound(ends, ends + runs, first % length) - ends;
  for (int64_t line = first / length; first < last; ++line, run = 0) {
    const Word* values = reinterpret_cast<const Word*>(task.values.data) + (line * runs);
    const int64_t start = line * length;
    const int64_t stop = std::min(start + length, last);
    for (; run < runs && first < stop; ++run) {
      const int64_t end = start + std::clamp(ends[run], first - start, stop - start);
      fill_run(repeated + first, repeated + end, repeated + last, values[run]);
      first = end;
    }
    std::fill(repeated + first, repeated + stop, 0);
    first = stop;
  }
}

void write_runs(const RunPositionsTask& task) {
  if (task.repeated != nullptr) {
    const auto repeat = visit_width(item_size(task.values.dtype),
                                    []<class Word>(Word) { return &repeat_values<Word>; });
    parallel_for(task.lines * task.length, k_parallel_grain,
                 [&](int64_t first, int64_t last) { repeat(task, first, last); });
    return;
  }
  parallel_for(task.length, k_parallel_grain, [&](int64_t first, int64_t last) {
    for (; first < last; first += k_block) {
      fill_block(task, first, std::min(first + k_block, last));
    }
  });
}

template <class T>
bool has_negative_count(const RunPositionsTask& task) {
  bool found = false;
  if constexpr (scalar::Signed<T>) {
    const auto* counts = reinterpret_cast<const T*>(task.counts.data);
    for (int64_t run = 0; run < task.run_count; ++run) {
      found |= counts[run * task.counts_stride] < 0;
    }
  }
  return found;
}

}  // namespace

void execute(const RunPositionsTask& task) {
  write_runs(task);
  if (visit_dtype(task.counts.dtype,
                  [&]<class Tag>(Tag) { return has_negative_count<typename Tag::Type>(task); })) {
    fail(ErrorCode::out_of_range, task.complaint);
  }
}

}  // namespace weft::impl::cpu
