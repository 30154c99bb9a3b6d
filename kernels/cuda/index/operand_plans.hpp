// The starts of the plans that gather and scatter.
#pragma once

#include "kernels/cuda/index/plans.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda {

inline bool needs_wide_index(const Indexing& indexing) {
  return needs_wide_index(indexing.space) || indexing.span >= k_narrow_limit;
}

inline int index_size(const Indexing& indexing) {
  return needs_wide_index(indexing) ? sizeof(int64_t) : sizeof(int32_t);
}

inline int64_t batch_count(const Indexing& indexing, int block_size) {
  return ceil_divide(indexing.space.size(), int64_t{block_size} * index_tuning::k_locator_unroll);
}

// Of the entries of kernels/cuda/index/device/hashed_totals.cuh. At most half are taken.
inline int64_t hashed_total_count(const Indexing& indexing) {
  return (2 * indexing.space.size()) + 1;
}

inline int64_t hashed_totals_nbytes(const ScatterTask& task) {
  return hashed_total_count(task) * hashed_total_size(index_size(task), partial_size(task));
}

inline bool suits_hashing(const ScatterTask& task, const DeviceProperties& gpu) {
  return hashed_totals_nbytes(task) <=
         static_cast<int64_t>(gpu.cache_size / index_tuning::k_hashing_cache_parts);
}

// A plan whose parameters so far are a Locator.
KernelPlan plan_locator(const KernelTemplate& kernel, const Indexing& indexing, int unroll);

// A plan whose parameters so far are ScatterOperands. If the list has no data, each value is its
// own offset plus 1.
KernelPlan plan_scatter_operands(const KernelTemplate& kernel, const ScatterTask& task,
                                 LargeValueMemory large,
                                 int unroll = index_tuning::k_locator_unroll);

// Whether a set can move words, whatever they mean.
inline bool only_copies(const ScatterTask& task) {
  return task.how == Combine::set && task.list.dtype == task.table.dtype &&
         task.list.dtype != DType::boolean;
}

// Makes rows of elements into rows of the widest words that their alignment allows, and returns the
// size of those.
int join_into_words(Indexing& indexing);

// A gather, or a scatter that only stores.
KernelPlan plan_copy(Indexing indexing, bool gathers);

}  // namespace weft::impl::cuda
