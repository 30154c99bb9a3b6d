// When and how indices are grouped: the host's side of kernels/cuda/index/device/index_groups.cuh.
// It takes 6 to 12 bytes of scratch memory an index, and is left out if there is none.
#pragma once

#include "kernels/common/backend.hpp"
#include "kernels/common/tasks/index.hpp"
#include "kernels/cuda/index/grouping.hpp"

namespace weft::impl::cuda {

class IndexGroups {
 public:
  enum class Use : uint8_t { gather, scatter };

  // The table's elements are words of this size.
  IndexGroups(const Indexing& words, int word_size, Use use, const DeviceProperties& gpu);

  // Whether grouping is quicker, should the indices turn out to be scattered.
  [[nodiscard]] bool may_pay() const;

  [[nodiscard]] int cell_size() const { return grouped_cell_size(word_size_); }
  [[nodiscard]] int64_t cell_count() const { return groups_.item_count(); }

  // Also sets the launches of the first three passes, which sample, group and sweep.
  void add_to(KernelPlan& plan, ScratchLayout& scratch) const;

 private:
  const Indexing& words_;
  int word_size_;
  const DeviceProperties& gpu_;
  int64_t least_footprint_;  // in bytes, of indices that are worth grouping
  TileGroups groups_{};
};

}  // namespace weft::impl::cuda
