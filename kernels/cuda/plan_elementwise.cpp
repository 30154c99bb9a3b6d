#include <algorithm>

#include "kernels/cuda/kernel_plan.hpp"
#include "kernels/cuda/kernel_source.hpp"
#include "kernels/cuda/row_layout.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_elementwise{"elementwise", "Elementwise", {"run"}};
constexpr KernelTemplate k_transposing{"transposing", "Transposing", {"run"}};

// What each thread must have in flight to keep the memory busy.
constexpr int k_bytes_in_flight = 32;
constexpr int k_most_unroll = 4;

KernelPlan start_plan(const KernelTemplate& kernel, const ElementwiseTask& task) {
  const bool wide_index = needs_wide_index(task.space);
  KernelPlan plan{{&kernel, wide_index, &task.program, task.operands.data()},
                  Parameters(wide_index)};
  plan.parameters.add_operands(task.program, task.operands);
  return plan;
}

bool is_contiguous(const RowLayout& layout) {
  const auto is_simple = [](Reading reading) {
    return reading == Reading::aligned || reading == Reading::repeated;
  };
  return layout.space.rank() == 1 && layout.width > 1 &&
         std::ranges::all_of(layout.readings, is_simple);
}

KernelPlan plan_contiguous(const ElementwiseTask& task, const RowLayout& layout) {
  const Operand& output = task.operands.back();
  const int64_t first = reinterpret_cast<intptr_t>(output.data) / item_size(output.dtype);
  const int64_t head = std::min(-first & (layout.width - 1), layout.length);
  const int64_t packets = (layout.length - head) / layout.width;

  KernelPlan plan = start_plan(k_contiguous, task);
  plan.spec.wide_index = true;  // it divides nothing, so one kernel serves every size
  plan.spec.readings = layout.readings;
  plan.spec.settings.push_back({"width", layout.width});
  for (const int64_t word : {head, packets, layout.length}) {
    plan.parameters.add(word);
  }
  plan.blocks[0] = ceil_divide(layout.length - (packets * (layout.width - 1)), k_block_size);
  return plan;
}

KernelPlan plan_packets(const ElementwiseTask& task) {
  const RowLayout layout({task.operands, task.space, nullptr, task.input_count(), true, 16});
  if (is_contiguous(layout)) {
    return plan_contiguous(task, layout);
  }
  const int bytes = std::max(layout.packet_bytes(task.operands),
                             layout.width * item_size(task.operands.back().dtype));
  const int unroll = std::clamp(k_bytes_in_flight / bytes, 1, k_most_unroll);

  KernelPlan plan = start_plan(k_elementwise, task);
  layout.add_to(plan.spec);
  plan.spec.settings.push_back({"unroll", unroll});
  layout.add_to(plan.parameters);
  plan.blocks[0] = ceil_divide(layout.packet_count(), int64_t{k_block_size} * unroll);
  return plan;
}

KernelPlan plan_tiles(const ElementwiseTask& task, int row_axis) {
  KernelPlan plan = start_plan(k_transposing, task);
  int registers = 0;
  int turned_size = 1;
  for (int input = 0; input < task.input_count(); ++input) {
    const int size = item_size(task.operands[input].dtype);
    const bool is_turned = task.is_transposed_along(input, row_axis);
    plan.spec.readings.push_back(is_turned ? Reading::transposed : Reading::scattered);
    turned_size = std::max(turned_size, is_turned ? size : 1);
    registers += std::max(size / 4, 1);
  }

  IterationSpace space = task.space;
  const int outer_rank = space.rank() - 2;
  space.swap_axes(row_axis, outer_rank);
  const int64_t rows = space.shape[outer_rank];
  const int64_t columns = space.shape.back();
  // A thread holds its share of every input's tile in registers.
  const int side = registers <= 4 && std::min(rows, columns) > 32 ? 64 : 32;
  plan.spec.settings = {{"side", side}, {"outer_rank", outer_rank}, {"turned_size", turned_size}};

  Parameters& parameters = plan.parameters;
  parameters.add_walk(space, 0, outer_rank);
  parameters.add(rows);
  parameters.add(columns);
  for (const int axis : {outer_rank, outer_rank + 1}) {
    for (const Dims& strides : space.strides) {
      parameters.add(strides[axis]);
    }
  }
  plan.blocks[0] = space.size() / (rows * columns);
  for (const int64_t count : {ceil_divide(columns, side), ceil_divide(rows, side)}) {
    parameters.add_divisor(count);
    plan.blocks[0] *= count;
  }
  return plan;
}

}  // namespace

KernelPlan plan_elementwise(const ElementwiseTask& task) {
  const int row_axis = task.transposed_axis();
  return row_axis >= 0 ? plan_tiles(task, row_axis) : plan_packets(task);
}

}  // namespace weft::impl::cuda
