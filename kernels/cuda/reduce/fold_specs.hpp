#pragma once

#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

using FoldSpecs = SmallVector<FoldSpec, ReduceTask::k_most_folds>;

// The form that each fold takes. What can change its bits depends only on it and on the model.
FoldSpecs fold_specs(const ReduceTask& task);

int state_size(const ReduceTask& task, const FoldSpec& fold);

}  // namespace weft::impl::cuda
