// The host's side of kernels/cuda/index/device/large_values.cuh.
#pragma once

#include "kernels/common/backend.hpp"
#include "kernels/common/large_values.hpp"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// The scratch memory of a task that sets large values aside: a LargeValueProgress, which must be
// cleared before the task's first launch, and then the accumulators.
struct LargeValueMemory {
  static constexpr int64_t k_progress_bytes = index_tuning::k_cache_line_bytes;
  static_assert(sizeof(LargeValueProgress) <= k_progress_bytes);

  template <class Task>
  static int64_t nbytes(const Task& task) {
    return k_progress_bytes + (LargeValueStep(task).window_limbs() * int64_t{sizeof(int64_t)});
  }

  AnyAddress start;
};

// Completes a WithLargeValueFilter for RangeGuard::set_aside.
template <class Task>
void add_large_value_filter(KernelPlan& plan, const Task& task, DType sum,
                            LargeValueMemory memory) {
  const double least = LargeValueStep(task).format.least_large;
  plan.parameters.add(LargeValueFilterParameters{
      .least_large_bits = sum == DType::float64 ? scalar::to_word(least)
                                                : scalar::to_word(static_cast<float>(least)),
      .progress = memory.start});
}

// Adds a LargeValueAdder, and the blocks for values that would fill so many.
inline void add_large_value_adder(KernelPlan& plan, const LargeValueStep& step,
                                  LargeValueMemory memory, int64_t useful_blocks,
                                  const DeviceProperties& gpu) {
  plan.parameters.add(LargeValueAdderParameters{
      .format = step.format,
      .slots = step.slots,
      .window = step.window,
      .progress = memory.start,
      .limbs = memory.start.advanced(LargeValueMemory::k_progress_bytes)});
  plan.blocks[0] = std::min(useful_blocks, index_tuning::k_large_value_blocks * gpu.compute_units);
}

}  // namespace weft::impl::cuda
