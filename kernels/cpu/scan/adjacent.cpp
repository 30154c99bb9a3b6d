// Adjacent differences. In place, the array is split into a part for each thread. Where an
// element's neighbour lies in another part, its result is computed beforehand and stored
// afterwards.

#include <list>
#include <utility>

#include "kernels/cpu/elementwise/execute.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/scan/execute.hpp"
#include "kernels/cpu/scan/tuning.hpp"

namespace weft::impl::cpu {
namespace {

int64_t most_parts(const AdjacentTask& task, int axis) {
  const int64_t room =
      task.space.shape[axis] / (axis == task.axis ? scan_tuning::k_least_adjacent_part : 1);
  return std::clamp<int64_t>(std::min(room, task.space.size() / k_parallel_grain), 1,
                             thread_count());
}

// Of the axes that allow the most parts, the outermost in memory.
int axis_to_split(const AdjacentTask& task) {
  const auto merit = [&](int axis) {
    return std::pair(most_parts(task, axis), std::abs(task.space.strides[0][axis]));
  };
  int best = 0;
  for (int axis = 1; axis < task.space.rank(); ++axis) {
    best = merit(axis) > merit(best) ? axis : best;
  }
  return best;
}

// The same work on the positions of an axis from `first` up to `last`.
AdjacentTask narrowed(AdjacentTask task, int axis, int64_t first, int64_t last) {
  task.input.advance(first * task.space.strides[0][axis]);
  task.output.advance(first * task.space.strides[1][axis]);
  task.space.shape[axis] = last - first;
  return task;
}

// The results of a task that is two positions long, computed now and stored later.
class HeldResults {
 public:
  explicit HeldResults(const AdjacentTask& across_parts)
      : task_(across_parts.pairs()),
        results_(task_.space.size() * item_size(across_parts.input.dtype)) {
    ElementwiseTask computing = task_;
    computing.operands.output().data = results_.data();
    computing.space.strides[computing.operands.output_number()] =
        row_major_strides(task_.space.shape);
    execute(computing);
  }

  void store() const {
    const Operand& output = task_.operands.output();
    ElementwiseTask copy = task_;
    copy.program.nodes = {{NodeKind::input, output.dtype}};
    copy.program.results = {0};
    copy.operands = {{{results_.data(), output.dtype}}, {output}};
    copy.space.strides = {row_major_strides(task_.space.shape),
                          task_.space.strides[task_.operands.output_number()]};
    execute(copy);
  }

 private:
  ElementwiseTask task_;
  Scratch<std::byte> results_;
};

void run_in_place(const AdjacentTask& task) {
  const int axis = axis_to_split(task);
  const int64_t parts = most_parts(task, axis);
  const auto start_of = [&](int64_t part) { return task.space.shape[axis] * part / parts; };
  std::list<HeldResults> held;
  for (int64_t part = 1; axis == task.axis && part < parts; ++part) {
    held.emplace_back(narrowed(task, axis, start_of(part) - 1, start_of(part) + 1));
  }
  parallel_for(parts, 1, [&](int64_t first, int64_t last) {
    for (int64_t part = first; part < last; ++part) {
      execute_in_place(narrowed(task, axis, start_of(part), start_of(part + 1)).pairs());
    }
  });
  for (const HeldResults& results : held) {
    results.store();
  }
}

}  // namespace

void execute(const AdjacentTask& task) {
  if (task.in_place()) {
    run_in_place(task);
  } else {
    execute(task.pairs());
    execute(task.unpaired_edge());
  }
}

}  // namespace weft::impl::cpu
