#pragma once

#include "kernels/common/backend.hpp"
#include "kernels/common/tasks/search.hpp"
#include "kernels/cuda/index/large_values.hpp"
#include "kernels/cuda/launch/scratch_layout.hpp"

namespace weft::impl::cuda {

// Without `scratch` the plans are those that need none. A histogram's totals must be cleared first.
KernelPlans plan_histogram(const HistogramTask& task, const DeviceProperties& device,
                           ScratchLayout* scratch, LargeValueMemory large = {});
// It follows the other plans of a task with RangeGuard::set_aside, which are given the same memory.
KernelPlan plan_large_values(const HistogramTask& task, const DeviceProperties& device,
                             LargeValueMemory large);
KernelPlan plan_search(const SearchTask& task, const DeviceProperties& device,
                       ScratchLayout* scratch);
KernelPlan plan_hashing(const HashTask& task, const DeviceProperties& device);

}  // namespace weft::impl::cuda
