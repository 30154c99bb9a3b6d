// Finds where runs of equal keys start, by stream compaction in two passes: count, then write.

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/scan/execute.hpp"
#include "kernels/cpu/scan/tuning.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cpu {
namespace {

using scan_tuning::k_skipped_keys;

template <class Key, bool IsBool>
void find_runs_in_tile(const RunsTask& task, int64_t tile) {
  const auto* keys = reinterpret_cast<const Key*>(task.keys.data);
  const int64_t stride = task.stride;
  const int64_t begin = tile * RunsTask::k_tile;
  const int64_t end = std::min(begin + RunsTask::k_tile, task.length);
  const auto starts_run = [&](int64_t i) {
    return scalar::same_key<IsBool>(keys[(i - 1) * stride], keys[i * stride]) ? 0 : 1;
  };

  const auto count_starts = [&](int64_t first, int64_t last) {
    int count = 0;
    if (stride == 1) {  // for the compiler to vectorise
      for (int64_t i = first; i < last; ++i) {
        count += scalar::same_key<IsBool>(keys[i - 1], keys[i]) ? 0 : 1;
      }
      return count;
    }
    for (int64_t i = first; i < last; ++i) {
      count += starts_run(i);
    }
    return count;
  };

  // The first key has no neighbour, and starts a run.
  int count = tile == 0 ? 1 : 0;
  if (task.offsets == nullptr) {
    count += count_starts(begin + count, end);
    task.tile_counts[tile] = count;
    return;
  }

  const int64_t first_run = tile > 0 ? task.tile_counts[tile - 1] : 0;
  const int64_t wanted = task.tile_counts[tile] - first_run;
  int64_t* starts = task.offsets + first_run;
  if (tile == 0) {
    starts[0] = 0;
  }
  // Each place is written and then kept or not, since a branch here would often be mispredicted.
  const bool has_long_runs = wanted * k_skipped_keys < RunsTask::k_tile;
  for (int64_t first = begin + count; first < end && count < wanted; first += k_skipped_keys) {
    const int64_t last = std::min(first + k_skipped_keys, end);
    if (has_long_runs && count_starts(first, last) == 0) {
      continue;
    }
    for (int64_t i = first; i < last && count < wanted; ++i) {
      starts[count] = i;
      count += starts_run(i);
    }
  }
  for (int run = 0; task.run_keys != nullptr && run < count; ++run) {
    reinterpret_cast<Key*>(task.run_keys)[first_run + run] = keys[starts[run] * stride];
  }
  if (end == task.length) {
    starts[wanted] = end;
  }
}

}  // namespace

void execute(const RunsTask& task) {
  const auto find_runs = visit_dtype(task.keys.dtype, []<class Element>(Element) {
    return &find_runs_in_tile < typename Element::Type, Element::k_dtype == DType::boolean > ;
  });
  parallel_for(task.tile_count(), k_parallel_grain / RunsTask::k_tile,
               [&](int64_t first, int64_t last) {
                 for (int64_t tile = first; tile < last; ++tile) {
                   find_runs(task, tile);
                 }
               });
}

}  // namespace weft::impl::cpu
