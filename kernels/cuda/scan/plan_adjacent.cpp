#include <algorithm>
#include <cstdlib>

#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/scan/plans.hpp"
#include "kernels/cuda/scan/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace scan_tuning;

constexpr KernelTemplate k_dense{
    "kernels/cuda/scan/device/adjacent_dense.cuh", "AdjacentDense", {"save_neighbours", "run"}};
constexpr KernelTemplate k_in_place{
    "kernels/cuda/scan/device/adjacent_in_place.cuh", "AdjacentInPlace", {"save_rows", "run"}};

AdjacentTask as_one_run(const AdjacentTask& task) {
  const int64_t distance = task.space.strides[0][task.axis];
  AdjacentTask run = task;
  run.space = {{task.space.size() / distance, distance}, {{distance, 1}, {distance, 1}}};
  run.axis = 0;
  return run;
}

// Counts the two spaces in words instead of narrow elements, if the columns are whole words.
// Returns the number of elements in each.
int join_columns(const Operand& array, IterationSpace& rows, IterationSpace& columns) {
  const int width = std::max(k_word_bytes / item_size(array.dtype), 1);
  int64_t bits = reinterpret_cast<intptr_t>(array.data) / item_size(array.dtype);
  Dims& across = columns.strides[0];
  if (across.back() != 1) {
    return 1;
  }
  // The last stride stands aside for the last extent.
  Dims counts = across;
  counts.back() = columns.shape.back();
  for (const Dims* dims : {&counts, &rows.strides[0]}) {
    for (const int64_t count : *dims) {
      bits |= count;
    }
  }
  if ((bits & (width - 1)) != 0) {
    return 1;
  }
  for (Dims* dims : {&across, &rows.strides[0]}) {
    for (int64_t& stride : *dims) {
      stride /= width;
    }
  }
  across.back() = 1;
  columns.shape.back() /= width;
  return width;
}

}  // namespace

bool DenseAdjacent::suits(const AdjacentTask& task) {
  IterationSpace space = task.space;
  space.collapse(0);
  const int64_t distance = task.space.strides[0][task.axis];
  if (space.rank() > 1 || space.strides[0][0] != 1 || space.strides[1][0] != 1) {
    return false;
  }
  // Out of place, the pairs of a single line are an ordinary elementwise task.
  return task.in_place() ? distance * item_size(task.input.dtype) <= k_most_saved_bytes
                         : distance * task.space.shape[task.axis] < space.size();
}

DenseAdjacent::DenseAdjacent(const AdjacentTask& task)
    : run_(as_one_run(task)),
      pairs_(run_.pairs()),
      period_(run_.space.shape[1] * task.space.shape[task.axis]) {}

KernelPlan DenseAdjacent::plan_pairs() const {
  const int64_t distance = run_.space.shape[1];
  const bool in_place = run_.in_place();
  KernelPlan plan = start_plan(k_dense, pairs_);
  const int64_t blocks = add_packets(plan, pairs_, packet_layout(pairs_),
                                     in_place ? std::optional(k_dense_unroll) : std::nullopt);
  plan.spec.settings.push_back({"is_left", run_.left ? 1 : 0});
  plan.spec.settings.push_back({"in_place", in_place ? 1 : 0});
  plan.spec.settings.push_back({"has_lines", period_ < run_.space.size() ? 1 : 0});
  plan.spec.settings.push_back({"is_bool", run_.input.dtype == DType::boolean ? 1 : 0});

  const int64_t saved = in_place ? (blocks - 1) * distance : 0;
  plan.parameters.add(AdjacentDenseParameters{.period = plan.parameters.divisor(period_),
                                              .distance = plan.parameters.divisor(distance),
                                              .saved_count = saved,
                                              .saved = {}},
                      &AdjacentDenseParameters::saved);
  plan.scratch_bytes = saved * item_size(run_.input.dtype);
  plan.blocks = {ceil_divide(saved, k_block_size), blocks};
  return plan;
}

KernelPlan plan_adjacent_in_place(const AdjacentTask& task) {
  const Dims& strides = task.space.strides[1];
  const int64_t extent = task.space.shape[task.axis];
  // The right side is the left side of the axis reversed.
  Operand array = task.output;
  array.advance(task.left ? 0 : strides[task.axis] * (extent - 1));
  const int64_t step = task.left ? strides[task.axis] : -strides[task.axis];

  IterationSpace rows{{}, {Dims()}};
  IterationSpace columns = rows;
  for (int axis = 0; axis < task.space.rank(); ++axis) {
    if (axis != task.axis) {
      IterationSpace& group = std::abs(strides[axis]) < std::abs(step) ? columns : rows;
      group.shape.push_back(task.space.shape[axis]);
      group.strides[0].push_back(strides[axis]);
    }
  }
  columns.collapse(0);
  rows.collapse(0);
  if (rows.size() == 1) {
    rows.erase_axis(0);
  }
  rows.shape.push_back(extent);
  rows.strides[0].push_back(step);
  const int width = join_columns(array, rows, columns);

  const bool has_few_rows = rows.size() < k_in_place_unroll * k_block_size / k_block_columns;
  // Blocks that meet in the middle of sectors should do so seldom.
  const bool splits_sectors =
      ((reinterpret_cast<intptr_t>(array.data) | (step * item_size(array.dtype))) &
       (k_sector_bytes - 1)) != 0;
  const int64_t blocks_across =
      ceil_divide(columns.size(), has_few_rows || splits_sectors ? k_block_size : k_block_columns);
  const int64_t block_columns = ceil_divide(columns.size(), blocks_across);
  const int64_t rows_at_once = k_block_size / block_columns * k_in_place_unroll;
  const int64_t segment_rows = ceil_divide(k_least_segment_rows, rows_at_once) * rows_at_once;
  const int64_t segments = ceil_divide(rows.size(), segment_rows);
  const int64_t saved = (segments - 1) * columns.size();

  const bool wide_index = needs_wide_index(task.space);
  KernelPlan plan{{&k_in_place, wide_index, &task.program}, ParameterList(wide_index)};
  plan.spec.settings = {
      {"width", width}, {"row_rank", rows.rank()}, {"column_rank", columns.rank()}};
  plan.parameters.add_walk(rows);
  plan.parameters.add_walk(columns);
  plan.parameters.add(
      AdjacentInPlaceParameters{.data = AnyAddress(array.data),
                                .row_count = rows.size(),
                                .column_count = plan.parameters.divisor(columns.size()),
                                .block_columns = narrow_divisor(block_columns),
                                .blocks_across = plan.parameters.divisor(blocks_across),
                                .segment_rows = segment_rows,
                                .saved_rows = {}},
      &AdjacentInPlaceParameters::saved_rows);
  plan.scratch_bytes = saved * width * item_size(array.dtype);
  plan.blocks = {ceil_divide(saved, k_block_size), segments * blocks_across};
  return plan;
}

}  // namespace weft::impl::cuda
