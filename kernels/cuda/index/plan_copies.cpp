#include <bit>

#include "kernels/cuda/index/index_groups.hpp"
#include "kernels/cuda/index/operand_plans.hpp"

namespace weft::impl::cuda {
namespace {

using namespace index_tuning;

constexpr KernelTemplate k_indexed_copy{
    "kernels/cuda/index/device/indexed_copy.cuh", "IndexedCopy", {"run"}};
constexpr KernelTemplate k_grouped_gather{"kernels/cuda/index/device/grouped_indexing.cuh",
                                          "GroupedGather",
                                          {"sample", "group", "fetch", "restore"}};

// A plan whose parameters so far are an IndexedCopy.
KernelPlan plan_copy_operands(const KernelTemplate& kernel, const Indexing& words, int word_size,
                              bool gathers, int unroll = k_locator_unroll) {
  KernelPlan plan = plan_locator(kernel, words, unroll);
  plan.spec.settings.push_back({"word_size", word_size});
  plan.spec.settings.push_back({"gathers", gathers ? 1 : 0});
  plan.parameters.add(IndexedCopyParameters{.table = AnyAddress(words.table.data),
                                            .list = AnyAddress(words.list.data)});
  return plan;
}

}  // namespace

int join_into_words(Indexing& indexing) {
  const int size = item_size(indexing.table.dtype);
  IterationSpace& space = indexing.space;
  if (!indexing.moves_rows() || space.strides[Indexing::k_table].back() != 1 ||
      space.strides[Indexing::k_list].back() != 1) {
    return size;
  }
  SmallVector<int64_t*, 32> lengths{&space.shape.back(), &indexing.lowest_offset, &indexing.span};
  for (int axis = 0; axis < space.rank() - 1; ++axis) {
    lengths.push_back(&space.strides[Indexing::k_table][axis]);
    lengths.push_back(&space.strides[Indexing::k_list][axis]);
  }
  for (IndexedAxis& axis : indexing.axes) {
    lengths.push_back(&axis.stride);
  }

  uint64_t bytes = k_widest_access | reinterpret_cast<uintptr_t>(indexing.table.data) |
                   reinterpret_cast<uintptr_t>(indexing.list.data);
  for (const int64_t* length : lengths) {
    bytes |= static_cast<uint64_t>(*length) * size;
  }
  const int word_size = 1 << std::countr_zero(bytes);
  for (int64_t* length : lengths) {
    *length /= word_size / size;
  }
  return word_size;
}

KernelPlan plan_copy(Indexing indexing, bool gathers) {
  const int word_size = join_into_words(indexing);
  KernelPlan plan = plan_copy_operands(k_indexed_copy, indexing, word_size, gathers);
  plan.blocks = {batch_count(indexing, k_block_size)};
  return plan;
}

KernelPlan plan_gather(const GatherTask& task) {
  return plan_copy(task, true);
}

KernelPlans plan_grouped(const GatherTask& task, const DeviceProperties& gpu,
                         ScratchLayout& scratch) {
  Indexing words = task;
  const int word_size = join_into_words(words);
  const IndexGroups groups(words, word_size, IndexGroups::Use::gather, gpu);
  if (!groups.may_pay()) {
    return {};
  }
  KernelPlan plan = plan_copy_operands(k_grouped_gather, words, word_size, true, k_grouping_unroll);
  groups.add_to(plan, scratch);
  plan.parameters.add(GroupedGatherParameters{
      .cells = scratch.take(groups.cell_count() * groups.cell_size()),
      .places = scratch.take(groups.cell_count() * int64_t{sizeof(int16_t)})});
  plan.blocks[3] = std::min(plan.blocks[1], k_restoring_blocks * gpu.compute_units);
  plan.shared_bytes[3] = plan.shared_bytes[1];
  return {plan};
}

}  // namespace weft::impl::cuda
