// The launches that select, gather and scatter.
#pragma once

#include "kernels/common/backend.hpp"
#include "kernels/common/tasks/check.hpp"
#include "kernels/common/tasks/index.hpp"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/large_values.hpp"
#include "kernels/cuda/launch/scratch_layout.hpp"

namespace weft::impl::cuda {

KernelPlan plan_check(const CheckTask& task);

KernelPlan plan_gather(const GatherTask& task);

// The size of scalar::Combined for the task's values.
inline int partial_size(const ScatterTask& task) {
  return std::max(item_size(task.common_dtype()), k_word_bytes);
}

// Whether the task needs plan_sorted_scatter() in the place of plan_scatter().
bool needs_sorting(const ScatterTask& task, const DeviceProperties& gpu);
KernelPlan plan_scatter(const ScatterTask& task, const DeviceProperties& gpu,
                        LargeValueMemory large = {});

// It follows any other plans of a task with RangeGuard::set_aside, which are given the same memory.
KernelPlan plan_large_values(const ScatterTask& task, const DeviceProperties& gpu,
                             LargeValueMemory large);

// Leaves the totals in a hash table of kernels/cuda/index/device/hashed_totals.cuh, at the table's
// address.
KernelPlan plan_hashed_totals(const ScatterTask& task, const DeviceProperties& gpu);

// To try before sorting. There are none but for sums into slots that shared memory holds, and they
// are fastest while it holds 32 copies. They take a copy in scratch memory for each multiprocessor.
KernelPlans plan_repeatable_sums(const ScatterTask& task, const DeviceProperties& gpu,
                                 ScratchLayout& scratch, LargeValueMemory large = {});

// Plans to try first. There are none unless the table is much larger than the cache, or for a
// scatter than shared memory, and the list long enough to come back to its parts.
KernelPlans plan_grouped(const GatherTask& task, const DeviceProperties& gpu,
                         ScratchLayout& scratch);
KernelPlans plan_grouped(const ScatterTask& task, const DeviceProperties& gpu,
                         ScratchLayout& scratch, LargeValueMemory large = {});

// The passes of kernels/cuda/index/device/sorted_scatter.cuh.
enum class SortedPass : uint8_t { list, fetch, fold, finish };

struct SortedLists {
  static DType key_dtype(const ScatterTask& task) {
    return task.span <= UINT32_MAX ? DType::uint32 : DType::uint64;
  }

  void* keys;
  int64_t* order;
  void* partials;
};

KernelPlan plan_sorted_scatter(const ScatterTask& task, SortedPass pass, SortedLists lists,
                               int64_t spacing, LargeValueMemory large = {});

KernelPlan plan_count(const CountTask& task);
KernelPlan plan_compact(const CompactTask& task);
KernelPlan plan_run_positions(const RunPositionsTask& task);

// For up to JoinParameters::k_most_pieces of the task's.
KernelPlan plan_join(const JoinTask& task, std::span<const JoinTask::Piece> pieces);

}  // namespace weft::impl::cuda
