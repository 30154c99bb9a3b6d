// Sorting and selection as sequences of launches. Planning needs no GPU.
#pragma once

#include "kernels/common/backend.hpp"
#include "kernels/common/tasks/sort.hpp"
#include "kernels/cuda/launch/scratch_layout.hpp"

namespace weft::impl::cuda {

// The longest row that is sorted inside a block.
inline constexpr int64_t k_longest_short_row = 4096;

KernelPlan plan_short_row_sort(const SortTask& task);
// All the elements that take part must be kept.
KernelPlans plan_radix_sort(const SortTask& task, const DeviceProperties& gpu,
                            ScratchLayout& scratch);

// Lists in `positions` the elements that the task keeps, as an order for sorting just them.
KernelPlans plan_top_selection(const SortTask& task, int64_t* positions, int multiprocessors,
                               ScratchLayout& scratch);
KernelPlans plan_quantile_selection(const QuantileTask& task, int multiprocessors,
                                    ScratchLayout& scratch);
KernelPlan plan_sorted_quantiles(const QuantileTask& task);

}  // namespace weft::impl::cuda
