// Adjacent differences as launches of generated kernels. Planning needs no GPU.
#pragma once

#include "kernels/common/tasks/adjacent.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// A task over arrays that have no gaps and lie alike, as pairs in one run of memory.
class DenseAdjacent {
 public:
  static bool suits(const AdjacentTask& task);

  explicit DenseAdjacent(const AdjacentTask& task);

  // This must outlive the plan.
  [[nodiscard]] KernelPlan plan_pairs() const;
  // The elements at the end of the run that the pairs leave out.
  [[nodiscard]] ElementwiseTask unpaired_edge() const { return run_.unpaired_edge(); }

 private:
  AdjacentTask run_;  // of shape (size / distance, distance)
  ElementwiseTask pairs_;
  int64_t period_;
};

// For any layout.
KernelPlan plan_adjacent_in_place(const AdjacentTask& task);

}  // namespace weft::impl::cuda
