// A reduction in up to two passes, with no atomics. Threads fold packets in a grid-stride loop, and
// each group of them merges its states as a tree. If there are too few results to fill the GPU,
// several blocks each fold a part of one, and a second pass merges the parts.
#include <algorithm>
#include <bit>

#include "kernels/cuda/elementwise/row_layout.hpp"
#include "kernels/cuda/reduce/device/parameters.hpp"
#include "kernels/cuda/reduce/execute.hpp"
#include "kernels/cuda/reduce/plan_sizes.hpp"
#include "kernels/cuda/reduce/plans.hpp"
#include "kernels/cuda/reduce/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace reduce_tuning;

constexpr KernelTemplate k_fold_rows{
    "kernels/cuda/reduce/device/fold_rows.cuh", "FoldRows", {"run", "merge_parts"}};
constexpr KernelTemplate k_fold_columns{
    "kernels/cuda/reduce/device/fold_columns.cuh", "FoldColumns", {"run", "merge_parts"}};

// Whether the values are floats cast from a dtype of so much less range that no sum of them, or of
// their squares, can overflow or underflow.
bool stays_in_range(const ReduceTask& task) {
  const Node& value = task.program.result();
  if (!adds_up(task.fold) || value.kind != NodeKind::cast || !is_float(value.dtype)) {
    return false;
  }
  const DType source = task.program.nodes[value.arguments[0]].dtype;
  switch (kind_of(source)) {
    case Kind::boolean:
    case Kind::unsigned_integer:
    case Kind::signed_integer:
      return value.dtype == DType::float64 || item_size(source) <= 2;
    case Kind::floating:
      return value.dtype == DType::float64 || source == DType::float16;
  }
  return false;
}

// Whether blocks should try the fold's plain form first.
bool tries_plain(const ReduceTask& task) {
  if (!is_float(task.program.result_dtype()) || stays_in_range(task)) {
    return false;
  }
  if (task.fold == Fold::sum || task.fold == Fold::mean) {
    return task.reduced.size() <= k_longest_plain_sum;
  }
  return is_spread(task.fold) ||
         (task.fold == Fold::prod && task.reduced.size() <= k_longest_plain_product);
}

int state_size(const ReduceTask& task) {
  const auto size_of = stays_in_range(task) ? plain_state_size : fold_state_size;
  return size_of(task.fold, task.program.result_dtype(), task.skip_nan);
}

int packets_in_flight(const ReduceTask& task, const RowLayout& layout) {
  const int bytes = std::max(layout.packet_bytes(task.operands), 1);
  return power_of_two_from(k_bytes_in_flight / bytes, k_most_packets_in_flight);
}

int64_t blocks_wanted(const ReduceTask& task, int multiprocessors) {
  return multiprocessors *
         (is_spread(task.fold) ? k_spread_blocks_per_multiprocessor : k_blocks_per_multiprocessor);
}

int least_blocks(const ReduceTask& task, const RowLayout& layout) {
  if (task.skip_nan || task.kept.rank() != 1 || task.reduced.rank() != 1) {
    return 0;
  }
  const bool adds_halves = (task.fold == Fold::sum || task.fold == Fold::mean) &&
                           task.program.nodes.size() == 2 &&
                           task.program.nodes[0].dtype == DType::float16 &&
                           task.program.result_dtype() == DType::float32;
  if (adds_halves && !task.keeps_innermost() && layout.width > 1) {
    return k_least_blocks_of_half_sums;
  }
  if (task.program.nodes.size() != 1 || !tries_plain(task)) {
    return 0;
  }
  if (layout.width == 1 && task.program.result_dtype() == DType::float32) {
    return is_spread(task.fold) ? k_least_blocks_of_single_spreads : k_least_blocks_of_single_folds;
  }
  return is_spread(task.fold) ? k_least_blocks_of_spreads : 0;
}

KernelPlan start_plan(const KernelTemplate& kernel, const ReduceTask& task,
                      const RowLayout& layout) {
  const bool wide_index = needs_wide_index(task.kept, &task.reduced);
  KernelPlan plan{{&kernel, wide_index, &task.program, &task.operands}, ParameterList(wide_index)};
  plan.spec.types.push_back({"Output", task.operands.output().dtype});
  plan.spec.fold = task.fold;
  plan.spec.skip_nan = task.skip_nan;
  plan.spec.settings.push_back({"kept_rank", task.kept.rank()});
  plan.spec.settings.push_back({"stays_in_range", stays_in_range(task)});
  plan.spec.settings.push_back({"tries_plain", tries_plain(task)});
  plan.spec.least_blocks = wide_index ? 0 : least_blocks(task, layout);
  plan.spec.fold_casts = folds_narrow(task.program, task.fold, task.skip_nan);
  layout.add_to(plan.spec);
  plan.parameters.add_operands(task.program, task.operands);
  layout.add_to(plan.parameters);
  return plan;
}

// How a template's first pass takes the work, before it is cut into parts.
struct FirstPass {
  int64_t blocks;
  int64_t steps;  // behind each result
  int64_t steps_per_round;
  int64_t blocks_wanted;  // with all parts
};

// Cuts the steps into parts, and adds FoldResults of kernels/cuda/reduce/device/fold_results.cuh.
void finish_plan(KernelPlan& plan, const ReduceTask& task, FirstPass pass) {
  const int64_t results = task.kept.size();
  const int64_t rounds = ceil_divide(pass.steps, pass.steps_per_round);
  const int64_t wanted =
      std::max(pass.blocks_wanted / pass.blocks, ceil_divide(rounds, k_most_rounds));
  const int64_t affordable = task.reduced.size() / (k_input_per_state_byte * state_size(task)) *
                             item_size(task.operands[task.lead].dtype);
  const int64_t most_parts =
      std::max<int64_t>(std::min({wanted, affordable, rounds / k_least_rounds}), 1);
  const int64_t parts = ceil_divide(rounds, ceil_divide(rounds, most_parts));
  const int64_t groups = std::min<int64_t>(
      results, k_block_size / power_of_two_from(parts / k_parts_per_thread, k_block_size));

  plan.parameters.add_walk(task.kept);
  plan.parameters.add(
      FoldResultsParameters{.count = results,
                            .totals = {.count = task.reduced.size(), .correction = task.correction},
                            .blocks_per_part = plan.parameters.divisor(pass.blocks),
                            .parts = parts,
                            .merging_groups = narrow_divisor(groups),
                            .partials = {}},
      &FoldResultsParameters::partials);
  plan.blocks[0] = pass.blocks * parts;
  if (parts > 1) {
    plan.scratch_bytes = parts * results * state_size(task);
    plan.blocks[1] = ceil_divide(results, groups);
  }
}

// The threads that share a result.
int row_group_size(const RowLayout& layout, int64_t results, int multiprocessors) {
  const int64_t packets = layout.packet_count();
  if (packets <= k_threads_to_coalesce) {
    return layout.width > 1 ? power_of_two_from(packets, k_threads_to_coalesce) : 1;
  }
  // Small groups spend little on merging, but few results need large ones to fill the GPU.
  const int64_t to_fill = multiprocessors * k_resident_threads / results;
  const int64_t group_size = std::max(
      {packets / k_packets_per_thread, std::min(to_fill, packets), int64_t{k_threads_to_coalesce}});
  return power_of_two_from(group_size, k_block_size);
}

// Whether each result's values start one after those of the last, as in a moving sum, and there are
// enough results to fill the GPU. With a thread for each, loads coalesce and nothing is merged.
bool has_many_sliding_windows(const ReduceTask& task, int multiprocessors) {
  for (int input = 0; input < task.operands.input_count(); ++input) {
    if (std::abs(task.kept.strides[input].back()) > 1) {
      return false;
    }
  }
  return task.kept.strides[task.lead].back() != 0 && task.kept.shape.back() >= k_block_size &&
         task.reduced.size() <= k_longest_own_window &&
         task.kept.size() >= multiprocessors * k_resident_threads;
}

KernelPlan plan_rows(const ReduceTask& task, int multiprocessors) {
  const bool slides = has_many_sliding_windows(task, multiprocessors);
  // With no inputs there is nothing to make packets of, and those of windows would mostly overhang.
  const RowLayout layout({task.operands, task.reduced, &task.kept, task.lead, true,
                          task.operands.input_count() > 0 && !slides ? k_most_row_width : 1});
  const int group_size = slides ? 1 : row_group_size(layout, task.kept.size(), multiprocessors);
  const int in_flight = packets_in_flight(task, layout);
  // Short rows leave a thread too few packets of one result, so it takes several results.
  const int unroll =
      group_size == k_block_size
          ? in_flight
          : power_of_two_from(ceil_divide(layout.packet_count(), group_size), in_flight);
  const int results = in_flight / unroll;

  KernelPlan plan = start_plan(k_fold_rows, task, layout);
  plan.spec.settings.push_back({"unroll", unroll});
  plan.spec.settings.push_back({"results", results});
  plan.parameters.add(
      FoldRowsParameters{.group_bits = std::countr_zero(static_cast<unsigned>(group_size))});
  const int64_t blocks =
      ceil_divide(task.kept.size(), int64_t{k_block_size} / group_size * results);
  const bool merges_cheaply = state_size(task) <= k_small_state_bytes || task.fold == Fold::sum ||
                              (task.fold == Fold::mean && !task.skip_nan);
  const int64_t wanted =
      blocks_wanted(task, multiprocessors) * (merges_cheaply ? k_cheap_merge_factor : 1);
  finish_plan(plan, task, {blocks, layout.packet_count(), int64_t{group_size} * unroll, wanted});
  return plan;
}

KernelPlan plan_columns(const ReduceTask& task, int multiprocessors) {
  const int most_width =
      state_size(task) > k_small_state_bytes ? k_most_column_width_of_large : k_most_column_width;
  const RowLayout layout({task.operands, task.kept, &task.reduced, task.lead, false, most_width});
  const int64_t steps = task.reduced.size();
  const int unroll = power_of_two_from(steps, packets_in_flight(task, layout));
  const int useful_size = power_of_two_from(steps / k_packets_per_thread, k_block_size);
  const int64_t blocks = ceil_divide(
      layout.packet_count(), std::max<int64_t>(k_least_column_groups, k_block_size / useful_size));
  const int64_t groups = ceil_divide(layout.packet_count(), blocks);

  KernelPlan plan = start_plan(k_fold_columns, task, layout);
  plan.spec.settings.push_back({"unroll", unroll});
  plan.spec.settings.push_back({"reduced_rank", task.reduced.rank()});
  plan.parameters.add_walk(task.reduced);
  plan.parameters.add(FoldColumnsParameters{.groups = narrow_divisor(groups)});
  finish_plan(
      plan, task,
      {blocks, steps, k_block_size / groups * unroll, blocks_wanted(task, multiprocessors)});
  return plan;
}

}  // namespace

KernelPlan plan_reduction(const ReduceTask& task, int multiprocessors) {
  return task.keeps_innermost() ? plan_columns(task, multiprocessors)
                                : plan_rows(task, multiprocessors);
}

void execute(const Launcher& launcher, const ReduceTask& task) {
  launcher.launch(plan_reduction(task, launcher.properties().compute_units));
}

}  // namespace weft::impl::cuda
