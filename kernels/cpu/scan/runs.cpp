#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/scan/scan.hpp"
#include "kernels/cpu/tiles.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cpu {
namespace {

template <class Key, bool IsBool>
void find_runs_in_tile(const RunsTask& task, int64_t tile) {
  const auto* keys = reinterpret_cast<const Key*>(task.keys.data);
  const int64_t stride = task.stride;
  const int64_t begin = tile * RunsTask::k_tile;
  const int64_t end = std::min(begin + RunsTask::k_tile, task.length);
  const auto starts_run = [&](int64_t i) {
    return scalar::same_key<IsBool>(keys[(i - 1) * stride], keys[i * stride]) ? 0 : 1;
  };

  // The first key has no neighbour, and starts a run.
  int count = tile == 0 ? 1 : 0;
  if (task.offsets == nullptr) {
    for (int64_t i = begin + count; i < end; ++i) {
      count += starts_run(i);
    }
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
  for (int64_t i = begin + count; i < end && count < wanted; ++i) {
    starts[count] = i;
    count += starts_run(i);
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
