#pragma once

#include "kernels/common/backend.hpp"
#include "kernels/common/search_tasks.hpp"
#include "kernels/cuda/kernel_plan.hpp"

namespace weft::impl::cuda {

// The parameters lack their last field, the RangeReport. The totals must be cleared first.
KernelPlan plan_histogram(const HistogramTask& task, const DeviceProperties& device);
KernelPlan plan_search(const SearchTask& task, const DeviceProperties& device);

}  // namespace weft::impl::cuda
