#include <algorithm>
#include <cstdlib>

#include "kernels/cuda/kernel_plan.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_in_place{"adjacent_in_place", "AdjacentInPlace", {"save_rows", "run"}};

constexpr int k_unroll = 8;
// One row is saved for each segment, so this keeps the scratch memory well under 1%.
constexpr int64_t k_least_segment_rows = 256;
constexpr int64_t k_block_columns = 64;

}  // namespace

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

  const bool has_few_rows = rows.size() < k_unroll * k_block_size / k_block_columns;
  const int64_t blocks_across =
      ceil_divide(columns.size(), has_few_rows ? k_block_size : k_block_columns);
  const int64_t block_columns = ceil_divide(columns.size(), blocks_across);
  const int64_t rows_at_once = k_block_size / block_columns * k_unroll;
  const int64_t segment_rows = ceil_divide(k_least_segment_rows, rows_at_once) * rows_at_once;
  const int64_t segments = ceil_divide(rows.size(), segment_rows);
  const int64_t saved = (segments - 1) * columns.size();

  const bool wide_index = needs_wide_index(task.space);
  KernelPlan plan{{&k_in_place, wide_index, &task.program}, Parameters(wide_index)};
  plan.spec.settings = {
      {"unroll", k_unroll}, {"row_rank", rows.rank()}, {"column_rank", columns.rank()}};
  plan.parameters.add_address(array.data);
  plan.parameters.add_walk(rows);
  plan.parameters.add_walk(columns);
  plan.parameters.add(rows.size());
  plan.parameters.add_divisor(columns.size());
  plan.parameters.add_narrow_divisor(block_columns);
  plan.parameters.add_divisor(blocks_across);
  plan.parameters.add(segment_rows);
  plan.parameters.add_address(nullptr);
  plan.scratch_bytes = saved * item_size(array.dtype);
  plan.blocks = {ceil_divide(saved, k_block_size), segments * blocks_across};
  return plan;
}

}  // namespace weft::impl::cuda
