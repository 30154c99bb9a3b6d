#include <bit>

#include "kernels/cuda/index/index_groups.hpp"
#include "kernels/cuda/index/operand_plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_scatter{
    "kernels/cuda/index/device/scatter.cuh", "Scatter", {"clear", "send", "merge"}};
constexpr KernelTemplate k_sorted_scatter{"kernels/cuda/index/device/sorted_scatter.cuh",
                                          "SortedScatter",
                                          {"list", "fetch", "fold", "finish"}};
constexpr KernelTemplate k_repeatable_sums{
    "kernels/cuda/index/device/repeatable_sums.cuh", "RepeatableSums", {"add", "merge"}};
constexpr KernelTemplate k_grouped_scatter{"kernels/cuda/index/device/grouped_indexing.cuh",
                                           "GroupedScatter",
                                           {"sample", "group", "send", "follow"}};
constexpr KernelTemplate k_ranged_scatter{"kernels/cuda/index/device/ranged_scatter.cuh",
                                          "RangedScatter",
                                          {"sample", "group", "combine"}};

// Clearing and emptying shared memory pays from this many values a slot.
constexpr int64_t k_values_worth_sharing = 128;
constexpr int k_sharing_block_size = 1024;
constexpr int k_sharing_blocks = 2;  // for each multiprocessor
constexpr int k_most_copies = 32;

// Likewise for a cache of frequent slots. Long rows need none, since a warp sends a row at once.
constexpr int64_t k_least_cached_values = int64_t{1} << 16U;
constexpr int64_t k_shortest_long_row = 8;
constexpr int k_cache_entries = 4096;

// Grouping by ranges pays for so many values, and so many for each slot.
constexpr int64_t k_least_ranged_values = int64_t{1} << 24U;
constexpr int64_t k_least_ranged_values_per_slot = 16;
constexpr int k_ranged_element_size = 4;

constexpr uint64_t k_most_summing_warps = 32;

bool collects(const ScatterTask& task) {
  return task.how != Combine::set && partial_size(task) > item_size(task.table.dtype);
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

bool has_long_rows(const ScatterTask& task) {
  return task.moves_rows() && task.space.shape.back() >= k_shortest_long_row;
}

bool needs_cache(const ScatterTask& task) {
  return task.how != Combine::set && task.space.size() >= k_least_cached_values &&
         !has_long_rows(task);
}

// Where values are combined in global memory.
enum class Totals : uint8_t { in_table, for_each_slot, hashed };

Totals totals_for(const ScatterTask& task) {
  if (!collects(task)) {
    return Totals::in_table;
  }
  return task.is_dense() ? Totals::for_each_slot : Totals::hashed;
}

// Completes a plan of ScatterOperands to one of Scatter, and returns the shared memory for send().
unsigned add_scatter(KernelPlan& plan, const ScatterTask& task, Totals totals, int copies,
                     int64_t votes) {
  const int cache_entries = copies == 0 && needs_cache(task) ? k_cache_entries : 0;
  const bool copies_by_warp = has_long_rows(task) && copies < k_most_copies;
  plan.spec.settings.push_back({"copies", copies});
  plan.spec.settings.push_back({"copies_by_warp", copies_by_warp ? 1 : 0});
  plan.spec.settings.push_back({"cache_entries", cache_entries});
  plan.spec.settings.push_back({"hashes", totals == Totals::hashed ? 1 : 0});
  add_repeat_poll(plan.parameters, votes, 0);
  plan.parameters.add_divisor(totals == Totals::hashed ? hashed_total_count(task) : 1);
  plan.parameters.add_address(nullptr);
  const int entry_size = (plan.spec.wide_index ? 8 : 4) + partial_size(task);
  return (task.span * partial_size(task) * copies) + (int64_t{cache_entries} * entry_size);
}

// It does nothing if the poll at `votes`, which may be 0, finds the indices scattered.
KernelPlan plan_direct(const ScatterTask& task, Totals totals, const DeviceProperties& gpu,
                       int64_t votes) {
  KernelPlan plan = plan_scatter_operands(k_scatter, task);
  const int copies = shared_copies(task, gpu);
  plan.shared_bytes[1] = add_scatter(plan, task, totals, copies, votes);
  const bool shares = plan.shared_bytes[1] > 0;
  plan.spec.block_size = shares ? k_sharing_block_size : k_block_size;

  int64_t blocks = batch_count(task, plan.spec.block_size);
  if (shares) {
    blocks = std::min(blocks, int64_t{gpu.compute_units} * k_sharing_blocks);
  }
  if (copies > 0) {
    blocks = std::min(blocks, task.space.size() / (2 * task.span));
  }
  plan.blocks[1] = blocks;
  if (totals != Totals::in_table) {
    const bool hashes = totals == Totals::hashed;
    plan.blocks[0] =
        ceil_divide(hashes ? hashed_total_count(task) : task.span, plan.spec.block_size);
    plan.blocks[2] = plan.blocks[0];
    plan.scratch_bytes = hashes ? hashed_totals_nbytes(task) : task.span * partial_size(task);
  }
  return plan;
}

// Wider elements cost too much to move, and a min or max of floats mostly only reads its slot.
bool suits_ranges(const ScatterTask& task, const DeviceProperties& gpu) {
  const bool has_atomics =
      task.how == Combine::add || (task.how != Combine::set && is_integral(task.table.dtype));
  const int64_t count = task.space.size();
  return has_atomics && !collects(task) && item_size(task.table.dtype) == k_ranged_element_size &&
         !task.moves_rows() && task.span > 0 && shared_copies(task, gpu) == 0 &&
         task.span <= RangeRounds::k_most_places && count >= k_least_ranged_values &&
         count >= k_least_ranged_values_per_slot * task.span;
}

KernelPlans plan_ranged(const ScatterTask& task, const DeviceProperties& gpu,
                        ScratchLayout& scratch) {
  const RangeRounds rounds(task.space.size(), task.span, gpu.compute_units, scratch);
  const int64_t votes = scratch.take(k_poll_blocks);
  const int64_t offsets = scratch.take(rounds.items_in_round() * RangeRounds::k_offset_size);
  const int64_t values = scratch.take(rounds.items_in_round() * k_ranged_element_size);
  KernelPlans plans;
  for (int64_t round = 0; round < rounds.count(); ++round) {
    KernelPlan plan = plan_scatter_operands(k_ranged_scatter, task);
    add_repeat_poll(plan.parameters, votes, RangeRounds::k_tile * 3 / 4);
    rounds.add_to(plan, round, k_ranged_element_size);
    plan.parameters.add(offsets);
    plan.parameters.add(values);
    plans.push_back(std::move(plan));
  }
  plans.push_back(plan_direct(task, Totals::in_table, gpu, votes));
  return plans;
}

}  // namespace

KernelPlans plan_grouped(const ScatterTask& task, const DeviceProperties& gpu,
                         ScratchLayout& scratch) {
  if (suits_ranges(task, gpu)) {
    return plan_ranged(task, gpu, scratch);
  }
  const IndexGroups groups(task, item_size(task.table.dtype), IndexGroups::Use::scatter, gpu);
  if (collects(task) || !groups.may_pay()) {
    return {};
  }
  KernelPlan plan = plan_scatter_operands(k_grouped_scatter, task, IndexGroups::k_unroll);
  const unsigned shared_bytes = add_scatter(plan, task, Totals::in_table, 0, 0);
  groups.add_to(plan, scratch);
  plan.blocks[3] = plan.blocks[2];
  plan.shared_bytes[3] = shared_bytes;
  plan.parameters.add(scratch.take(groups.cell_count() * 4));
  plan.parameters.add(scratch.take(groups.cell_count() * groups.cell_size()));
  return {plan};
}

bool needs_sorting(const ScatterTask& task, const DeviceProperties& gpu) {
  const bool keeps_order =
      task.repeatable && task.how == Combine::add && is_float(task.table.dtype);
  return task.span > 0 &&
         (keeps_order || (totals_for(task) == Totals::hashed && !suits_hashing(task, gpu)));
}

KernelPlan plan_scatter(const ScatterTask& task, const DeviceProperties& gpu) {
  if (only_copies(task)) {
    return plan_copy(task, false);
  }
  return plan_direct(task, totals_for(task), gpu, 0);
}

KernelPlan plan_hashed_totals(const ScatterTask& task, const DeviceProperties& gpu) {
  KernelPlan plan = plan_direct(task, Totals::hashed, gpu, 0);
  plan.blocks[2] = 0;
  plan.scratch_bytes = 0;
  plan.parameters.words().back() = reinterpret_cast<uintptr_t>(task.table.data);
  return plan;
}

KernelPlans plan_repeatable_sums(const ScatterTask& task, const DeviceProperties& gpu,
                                 ScratchLayout& scratch) {
  const uint64_t copy_bytes = task.span * partial_size(task);
  const uint64_t warps =
      std::bit_floor(std::min(gpu.local_mem_size / copy_bytes, k_most_summing_warps));
  if (!task.repeatable || task.how != Combine::add || warps == 0) {
    return {};
  }
  // Few warps must each have more loads in flight.
  const int unroll = warps == k_most_summing_warps ? 8 : 16;
  KernelPlan plan = plan_scatter_operands(k_repeatable_sums, task, unroll);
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
                               int64_t spacing) {
  KernelPlan plan = plan_scatter_operands(k_sorted_scatter, task);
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
