#include "kernels/cuda/scan/execute.hpp"

#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/scan/cub_adjacent_difference.hpp"
#include "kernels/cuda/scan/plan_adjacent.hpp"

namespace weft::impl::cuda {
namespace {

// CUB takes a plain run of elements. It moves them one at a time, which for narrow types takes up
// to twice as long as the packets of the generated kernels.
bool suits_cub(const AdjacentTask& task) {
  const IterationSpace& space = task.space;
  const bool is_one_run = space.size() == space.shape[task.axis] &&
                          space.strides[0][task.axis] == 1 && space.strides[1][task.axis] == 1;
  return task.op == Op::subtract && is_one_run && item_size(task.input.dtype) >= 4;
}

}  // namespace

void execute(const Launcher& launcher, const AdjacentTask& task) {
  if (suits_cub(task)) {
    const DifferenceRun run{task.input.data, task.output.data, task.space.size(), task.input.dtype,
                            task.left};
    launcher.run_cub("cub::DeviceAdjacentDifference", [&](void* scratch, size_t& nbytes) {
      return cub_adjacent_difference(scratch, nbytes, run, launcher.stream());
    });
  } else if (DenseAdjacent::suits(task)) {
    const DenseAdjacent dense(task);
    launcher.launch(dense.plan_pairs());
    if (!task.in_place()) {
      launcher.launch(plan_elementwise(dense.unpaired_edge()));
    }
  } else if (task.in_place()) {
    launcher.launch(plan_adjacent_in_place(task));
  } else {
    launcher.launch(plan_elementwise(task.pairs()));
    launcher.launch(plan_elementwise(task.unpaired_edge()));
  }
}

}  // namespace weft::impl::cuda
