#include <bit>

#include "kernels/cuda/index/index_groups.hpp"
#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_indexed_copy{"indexed_copy", "IndexedCopy", {"run"}};
constexpr KernelTemplate k_scatter{"scatter", "Scatter", {"clear", "send", "merge"}};
constexpr KernelTemplate k_sorted_scatter{
    "sorted_scatter", "SortedScatter", {"list", "fetch", "fold", "finish"}};
constexpr KernelTemplate k_repeatable_sums{"repeatable_sums", "RepeatableSums", {"add", "merge"}};
constexpr KernelTemplate k_grouped_gather{
    "grouped_indexing", "GroupedGather", {"sample", "group", "fetch", "restore"}};
constexpr KernelTemplate k_grouped_scatter{
    "grouped_indexing", "GroupedScatter", {"sample", "group", "send", "follow"}};

constexpr int k_unroll = 4;
constexpr int k_widest_word = 16;
// Tables are reached with 32-bit offsets up to this span.
constexpr int64_t k_narrow_span = int64_t{1} << 30U;

// Clearing and emptying shared memory pays from this many values a slot.
constexpr int64_t k_values_worth_sharing = 128;
constexpr int k_sharing_block_size = 1024;
constexpr int k_sharing_blocks = 2;  // for each multiprocessor
constexpr int k_most_copies = 32;

// Likewise for a cache of frequent slots. Longer rows need none, since a warp sends a row at once.
constexpr int64_t k_least_cached_values = int64_t{1} << 16U;
constexpr int64_t k_longest_cached_row = 7;
constexpr int k_cache_entries = 4096;

constexpr uint64_t k_most_summing_warps = 32;

constexpr int64_t k_restoring_blocks = 12;  // for each multiprocessor

int signed_size(DType dtype) {
  return kind_of(dtype) == Kind::signed_integer ? -item_size(dtype) : item_size(dtype);
}

int64_t batch_count(const Indexing& indexing, int block_size) {
  return ceil_divide(indexing.space.size(), int64_t{block_size} * k_unroll);
}

// A plan whose parameters so far are a Locator.
KernelPlan plan_locator(const KernelTemplate& kernel, const Indexing& indexing,
                        const AddReport& add_report, int unroll = k_unroll) {
  const bool wide_index = needs_wide_index(indexing.space) || indexing.span >= k_narrow_span;
  KernelPlan plan{{&kernel, wide_index}, Parameters(wide_index)};
  plan.parameters.add_walk(indexing.space);
  plan.parameters.add(indexing.space.size());
  int common_size = signed_size(indexing.axes[0].indices.dtype);
  for (const IndexedAxis& axis : indexing.axes) {
    plan.parameters.add_address(axis.indices.data);
    plan.parameters.add(signed_size(axis.indices.dtype));
    plan.parameters.add(axis.extent);
    plan.parameters.add(axis.stride);
    common_size = common_size == signed_size(axis.indices.dtype) ? common_size : 0;
  }
  add_report(plan.parameters, indexing.complaint);
  plan.spec.settings = {{"unroll", unroll},
                        {"rank", indexing.space.rank()},
                        {"axes", indexing.axes.size()},
                        {"mode", static_cast<int>(indexing.mode)},
                        {"signed_size", common_size}};
  return plan;
}

// Makes rows of elements into rows of the widest words that their alignment allows, and returns the
// size of those.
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

  uint64_t bytes = k_widest_word | reinterpret_cast<uintptr_t>(indexing.table.data) |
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

// A plan whose parameters so far are an IndexedCopy.
KernelPlan plan_copy_operands(const KernelTemplate& kernel, const Indexing& words, int word_size,
                              bool gathers, const AddReport& add_report, int unroll = k_unroll) {
  KernelPlan plan = plan_locator(kernel, words, add_report, unroll);
  plan.spec.settings.push_back({"word_size", word_size});
  plan.spec.settings.push_back({"gathers", gathers ? 1 : 0});
  plan.parameters.add_address(words.table.data);
  plan.parameters.add_address(words.list.data);
  return plan;
}

KernelPlan plan_copy(Indexing indexing, bool gathers, const AddReport& add_report) {
  const int word_size = join_into_words(indexing);
  KernelPlan plan = plan_copy_operands(k_indexed_copy, indexing, word_size, gathers, add_report);
  plan.blocks = {batch_count(indexing, k_block_size)};
  return plan;
}

// A plan whose parameters so far are ScatterOperands.
KernelPlan plan_scatter_operands(const KernelTemplate& kernel, const ScatterTask& task,
                                 const AddReport& add_report, int unroll = k_unroll) {
  KernelPlan plan = plan_locator(kernel, task, add_report, unroll);
  plan.spec.settings.push_back({"how", static_cast<int>(task.how)});
  plan.spec.settings.push_back({"is_boolean", task.list.dtype == DType::boolean ? 1 : 0});
  plan.spec.types = {{"Element", task.table.dtype}, {"Source", task.list.dtype}};
  Operand slots = task.table;
  slots.advance(task.lowest_offset);
  plan.parameters.add_address(slots.data);
  plan.parameters.add_address(task.list.data);
  plan.parameters.add(task.lowest_offset);
  plan.parameters.add(task.span);
  return plan;
}

bool collects(const ScatterTask& task) {
  return task.how != Combine::set && item_size(task.table.dtype) < 4;
}

// How many copies of the slots a block keeps in shared memory; 0 to use none.
int shared_copies(const ScatterTask& task, const DeviceProperties& gpu) {
  const auto bytes = static_cast<uint64_t>(task.span) * partial_size(task);
  if (task.how == Combine::set || bytes == 0 || bytes > gpu.local_mem_size ||
      task.space.size() < k_values_worth_sharing * task.span) {
    return 0;
  }
  // A third leaves room for the other blocks, and for the cache that loads pass through.
  return static_cast<int>(
      std::bit_floor(std::clamp<uint64_t>(gpu.local_mem_size / 3 / bytes, 1, k_most_copies)));
}

bool needs_cache(const ScatterTask& task) {
  return task.how != Combine::set && task.space.size() >= k_least_cached_values &&
         (!task.moves_rows() || task.space.shape.back() <= k_longest_cached_row);
}

// Completes a plan of ScatterOperands to one of Scatter, and returns the shared memory for send().
unsigned add_scatter(KernelPlan& plan, const ScatterTask& task, int copies) {
  const int cache_entries = copies == 0 && needs_cache(task) ? k_cache_entries : 0;
  plan.spec.settings.push_back({"copies", copies});
  plan.spec.settings.push_back({"cache_entries", cache_entries});
  plan.parameters.add_address(nullptr);
  const int entry_size = (plan.spec.wide_index ? 8 : 4) + partial_size(task);
  return (task.span * partial_size(task) * copies) + (int64_t{cache_entries} * entry_size);
}

}  // namespace

KernelPlans plan_grouped(const GatherTask& task, const DeviceProperties& gpu,
                         const AddReport& add_report, ScratchLayout& scratch) {
  Indexing words = task;
  const int word_size = join_into_words(words);
  const IndexGroups groups(words, word_size, IndexGroups::Use::gather, gpu);
  if (!groups.may_pay()) {
    return {};
  }
  KernelPlan plan = plan_copy_operands(k_grouped_gather, words, word_size, true, add_report,
                                       IndexGroups::k_unroll);
  groups.add_to(plan, scratch);
  plan.parameters.add(scratch.take(groups.cell_count() * groups.cell_size()));
  plan.parameters.add(scratch.take(groups.cell_count() * 2));
  plan.blocks[3] = std::min(plan.blocks[1], k_restoring_blocks * gpu.compute_units);
  plan.shared_bytes[3] = plan.shared_bytes[1];
  return {plan};
}

KernelPlans plan_grouped(const ScatterTask& task, const DeviceProperties& gpu,
                         const AddReport& add_report, ScratchLayout& scratch) {
  const IndexGroups groups(task, item_size(task.table.dtype), IndexGroups::Use::scatter, gpu);
  if (collects(task) || !groups.may_pay()) {
    return {};
  }
  KernelPlan plan =
      plan_scatter_operands(k_grouped_scatter, task, add_report, IndexGroups::k_unroll);
  const unsigned shared_bytes = add_scatter(plan, task, 0);
  groups.add_to(plan, scratch);
  plan.blocks[3] = plan.blocks[2];
  plan.shared_bytes[3] = shared_bytes;
  plan.parameters.add(scratch.take(groups.cell_count() * 4));
  plan.parameters.add(scratch.take(groups.cell_count() * groups.cell_size()));
  return {plan};
}

KernelPlan plan_gather(const GatherTask& task, const AddReport& add_report) {
  return plan_copy(task, true, add_report);
}

bool needs_sorting(const ScatterTask& task) {
  const bool order_shows =
      task.how == Combine::set || (task.how == Combine::add && is_float(task.table.dtype));
  return task.span > 0 &&
         ((task.repeatable && order_shows) || (collects(task) && !task.is_dense()));
}

KernelPlan plan_scatter(const ScatterTask& task, const DeviceProperties& gpu,
                        const AddReport& add_report) {
  if (task.how == Combine::set && task.list.dtype == task.table.dtype &&
      task.list.dtype != DType::boolean) {
    return plan_copy(task, false, add_report);
  }
  KernelPlan plan = plan_scatter_operands(k_scatter, task, add_report);
  const int copies = shared_copies(task, gpu);
  plan.shared_bytes[1] = add_scatter(plan, task, copies);
  const bool shares = plan.shared_bytes[1] > 0;
  plan.spec.block_size = shares ? k_sharing_block_size : k_block_size;

  const int64_t partial_bytes = task.span * partial_size(task);
  int64_t blocks = batch_count(task, plan.spec.block_size);
  if (shares) {
    blocks = std::min(blocks, int64_t{gpu.compute_units} * k_sharing_blocks);
  }
  if (copies > 0) {
    blocks = std::min(blocks, task.space.size() / (2 * task.span));
  }
  const int64_t slot_blocks = collects(task) ? ceil_divide(task.span, plan.spec.block_size) : 0;
  plan.blocks = {slot_blocks, blocks, slot_blocks};
  plan.scratch_bytes = collects(task) ? partial_bytes : 0;
  return plan;
}

KernelPlans plan_repeatable_sums(const ScatterTask& task, const DeviceProperties& gpu,
                                 const AddReport& add_report, ScratchLayout& scratch) {
  const uint64_t copy_bytes = task.span * partial_size(task);
  const uint64_t warps =
      std::bit_floor(std::min(gpu.local_mem_size / copy_bytes, k_most_summing_warps));
  if (task.how != Combine::add || !is_float(task.table.dtype) || warps == 0) {
    return {};
  }
  // Few warps must each have more loads in flight.
  const int unroll = warps == k_most_summing_warps ? 8 : 16;
  KernelPlan plan = plan_scatter_operands(k_repeatable_sums, task, add_report, unroll);
  plan.spec.block_size = static_cast<int>(32 * warps);
  plan.spec.least_blocks = 1;
  plan.spec.settings.push_back(
      {"slot_bits", static_cast<int>(std::bit_width(static_cast<uint64_t>(task.span)))});
  const int64_t batches = ceil_divide(task.space.size(), int64_t{plan.spec.block_size} * unroll);
  const int64_t blocks = std::min<int64_t>(batches, gpu.compute_units);
  plan.parameters.add(blocks);
  plan.parameters.add(scratch.take(blocks * static_cast<int64_t>(copy_bytes)));
  plan.blocks = {blocks, ceil_divide(task.span, static_cast<int64_t>(warps))};
  plan.shared_bytes[0] = warps * copy_bytes;
  return {plan};
}

KernelPlan plan_sorted_scatter(const ScatterTask& task, SortedPass pass, SortedLists lists,
                               int64_t spacing, const AddReport& add_report) {
  KernelPlan plan = plan_scatter_operands(k_sorted_scatter, task, add_report);
  plan.spec.settings.push_back({"fan_in", SortedLists::k_fan_in});
  plan.spec.types.push_back({"Key", SortedLists::key_dtype(task)});
  plan.parameters.add_address(lists.keys);
  plan.parameters.add_address(lists.order);
  plan.parameters.add_address(lists.partials);
  plan.parameters.add(spacing);
  plan.blocks[static_cast<int>(pass)] = pass == SortedPass::list
                                            ? batch_count(task, k_block_size)
                                            : ceil_divide(task.space.size(), k_block_size);
  return plan;
}

}  // namespace weft::impl::cuda
