#include <algorithm>

#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/elementwise/shared_reads.hpp"
#include "kernels/cuda/jit/kernel_source.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_elementwise{
    "kernels/cuda/elementwise/device/elementwise.cuh", "Elementwise", {"run"}};

constexpr int k_widest_access = 16;
// What each thread must have in flight to keep the memory busy.
constexpr int k_bytes_in_flight = 32;
constexpr int k_most_unroll = 4;
constexpr int k_most_lanes = 8;
constexpr int64_t k_least_stacked_packets = int64_t{1} << 16U;
// The most packets that a band of stacked lines may have if their numbers are narrow.
constexpr int64_t k_most_narrow_band = int64_t{1} << 30U;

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

int choose_unroll(const ElementwiseTask& task, const RowLayout& layout) {
  const int bytes = std::max(layout.packet_bytes(task.operands),
                             layout.width * item_size(task.operands.back().dtype));
  return std::clamp(k_bytes_in_flight / bytes, 1, k_most_unroll);
}

// A smaller task stays in the second-level cache, and is quicker to plan as it is.
int64_t stacking_pitch(const ElementwiseTask& task, const RowLayout& layout) {
  return layout.packet_count() >= k_least_stacked_packets ? find_repeat_pitch(task, layout) : 0;
}

}  // namespace

KernelPlan start_plan(const KernelTemplate& kernel, const ElementwiseTask& task) {
  const bool wide_index = needs_wide_index(task.space);
  KernelPlan plan{{&kernel, wide_index, &task.program, task.operands.data()},
                  Parameters(wide_index)};
  plan.parameters.add_operands(task.program, task.operands);
  return plan;
}

RowLayout packet_layout(const ElementwiseTask& task) {
  // One store fills whole sectors of memory, and two would each fill halves. But loads are words.
  int most_width = k_widest_access / item_size(task.operands.back().dtype);
  for (const Operand& operand : task.operands) {
    most_width = std::max(most_width, k_word_bytes / item_size(operand.dtype));
  }
  return RowLayout({task.operands, task.space, nullptr, task.input_count(), true, most_width});
}

int64_t add_packets(KernelPlan& plan, const ElementwiseTask& task, const RowLayout& layout,
                    std::optional<int> unroll) {
  layout.add_to(plan.spec);
  plan.spec.windows = find_windows(task, layout);

  const int64_t packets = layout.packet_count();
  int64_t pitch = unroll ? 0 : stacking_pitch(task, layout);
  // Packets of single bytes take longer to compute, so more of them must be in flight.
  const int least_unroll = pitch > 0 && layout.width == k_widest_access ? 2 : 1;
  const int each = unroll.value_or(std::max(choose_unroll(task, layout), least_unroll));
  int lanes = k_most_lanes;
  while (lanes > 1 && lanes * each * pitch >= 2 * packets) {
    lanes /= 2;
  }
  if (!plan.spec.wide_index && lanes * each * pitch > k_most_narrow_band) {
    pitch = 0;
  }
  lanes = pitch > 0 ? lanes : 1;
  const int64_t blocks_across = std::max<int64_t>(ceil_divide(pitch, k_block_size / lanes), 1);

  plan.spec.settings.push_back({"unroll", each});
  plan.spec.settings.push_back({"is_stacked", pitch > 0 ? 1 : 0});
  plan.spec.settings.push_back({"lanes", lanes});
  layout.add_to(plan.parameters);
  plan.parameters.add(pitch);
  plan.parameters.add_divisor(blocks_across);
  return blocks_across * ceil_divide(packets, (pitch > 0 ? pitch : k_block_size) * lanes * each);
}

KernelPlan plan_elementwise(const ElementwiseTask& task) {
  if (const std::optional<int> row_axis = turned_axis(task)) {
    return plan_transposing(task, *row_axis);
  }
  const RowLayout layout = packet_layout(task);
  if (is_contiguous(layout) && stacking_pitch(task, layout) == 0) {
    return plan_contiguous(task, layout);
  }
  KernelPlan plan = start_plan(k_elementwise, task);
  plan.blocks[0] = add_packets(plan, task, layout);
  return plan;
}

}  // namespace weft::impl::cuda
