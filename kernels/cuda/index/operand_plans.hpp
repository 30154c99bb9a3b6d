// The starts of the plans that gather and scatter.
#pragma once

#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {

inline constexpr int k_locator_unroll = 4;

inline int64_t batch_count(const Indexing& indexing, int block_size) {
  return ceil_divide(indexing.space.size(), int64_t{block_size} * k_locator_unroll);
}

// A plan whose parameters so far are a Locator.
KernelPlan plan_locator(const KernelTemplate& kernel, const Indexing& indexing,
                        const AddReport& add_report, int unroll);

// A plan whose parameters so far are ScatterOperands.
KernelPlan plan_scatter_operands(const KernelTemplate& kernel, const ScatterTask& task,
                                 const AddReport& add_report, int unroll = k_locator_unroll);

// A gather, or a scatter that only stores.
KernelPlan plan_copy(Indexing indexing, bool gathers, const AddReport& add_report);

}  // namespace weft::impl::cuda
