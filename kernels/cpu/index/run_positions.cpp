#include "kernels/common/tasks/index.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/index/execute.hpp"
#include "kernels/cpu/index/repeat_values.hpp"
#include "kernels/cpu/index/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace index_tuning;

// Short runs are marked where they start, and a running maximum carries the marks forward, so that
// no branch depends on a count.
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

}  // namespace

void execute(const RunPositionsTask& task) {
  if (task.repeated != nullptr) {
    const auto repeat = find_repeat_values(task.value_bytes);
    parallel_for(task.lines * task.length, k_parallel_grain,
                 [&](int64_t first, int64_t last) { repeat(task, first, last); });
    return;
  }
  parallel_for(task.length, k_parallel_grain, [&](int64_t first, int64_t last) {
    for (; first < last; first += k_repeat_block) {
      fill_block(task, first, std::min(first + k_repeat_block, last));
    }
  });
}

}  // namespace weft::impl::cpu
