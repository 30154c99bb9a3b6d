#include <algorithm>

#include "kernels/cuda/elementwise/execute.hpp"
#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/elementwise/shared_reads.hpp"
#include "kernels/cuda/elementwise/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace elementwise_tuning;

constexpr KernelTemplate k_contiguous{
    "kernels/cuda/elementwise/device/contiguous.cuh", "Contiguous", {"run"}};
constexpr KernelTemplate k_elementwise{
    "kernels/cuda/elementwise/device/elementwise.cuh", "Elementwise", {"run"}};

bool is_contiguous(const RowLayout& layout) {
  const auto is_simple = [](Reading reading) {
    return reading == Reading::aligned || reading == Reading::repeated;
  };
  return layout.space.rank() == 1 && layout.width > 1 &&
         std::ranges::all_of(layout.readings, is_simple) &&
         std::ranges::all_of(layout.writings, is_simple);
}

KernelPlan plan_contiguous(const ElementwiseTask& task, const RowLayout& layout) {
  const Operand& output = task.operands.output();
  const int64_t first = reinterpret_cast<intptr_t>(output.data) / item_size(output.dtype);
  const int64_t head = std::min(-first & (layout.width - 1), layout.length);
  const int64_t packets = (layout.length - head) / layout.width;

  KernelPlan plan = start_plan(k_contiguous, task);
  plan.spec.wide_index = true;  // it divides nothing, so one kernel serves every size
  plan.spec.readings = layout.readings;
  plan.spec.writings = layout.writings;
  plan.spec.settings.push_back({"width", layout.width});
  plan.parameters.add(
      ContiguousParameters{.head = head, .packet_count = packets, .length = layout.length});
  plan.blocks[0] = ceil_divide(layout.length - (packets * (layout.width - 1)), k_block_size);
  return plan;
}

int choose_unroll(const ElementwiseTask& task, const RowLayout& layout) {
  int stored = 0;
  for (const Operand& output : task.operands.outputs()) {
    stored += layout.width * item_size(output.dtype);
  }
  const int bytes = std::max(layout.packet_bytes(task.operands), stored);
  const int affordable = k_most_unrolled_weight / (layout.width * (weight_of(task.program) + 1));
  return std::clamp(std::min(k_bytes_in_flight / bytes, affordable), 1, k_most_unroll);
}

int64_t stacking_pitch(const ElementwiseTask& task, const RowLayout& layout) {
  return layout.packet_count() >= k_least_stacked_packets ? find_repeat_pitch(task, layout) : 0;
}

}  // namespace

KernelPlan start_plan(const KernelTemplate& kernel, const ElementwiseTask& task) {
  const bool wide_index = needs_wide_index(task.space);
  KernelPlan plan{{&kernel, wide_index, &task.program, &task.operands}, ParameterList(wide_index)};
  plan.parameters.add_operands(task.program, task.operands);
  return plan;
}

RowLayout packet_layout(const ElementwiseTask& task) {
  // One store fills whole sectors of memory, and two would each fill halves. But loads are words.
  int most_width = k_widest_access;
  for (const Operand& output : task.operands.outputs()) {
    most_width = std::min(most_width, k_widest_access / item_size(output.dtype));
  }
  for (const Operand& operand : task.operands) {
    most_width = std::max(most_width, k_word_bytes / item_size(operand.dtype));
  }
  return RowLayout({task.operands, task.space, nullptr, task.operands.output_number(), true,
                    most_width, ~uint64_t{0}});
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
  int abreast = k_most_stacked_lines;
  while (abreast > 1 && abreast * each * pitch >= 2 * packets) {
    abreast /= 2;
  }
  if (!plan.spec.wide_index && abreast * each * pitch > k_narrow_limit) {
    pitch = 0;
  }
  abreast = pitch > 0 ? abreast : 1;
  const int64_t blocks_across = std::max<int64_t>(ceil_divide(pitch, k_block_size / abreast), 1);

  plan.spec.settings.push_back({"unroll", each});
  plan.spec.settings.push_back({"is_stacked", pitch > 0 ? 1 : 0});
  plan.spec.settings.push_back({"lines_abreast", abreast});
  layout.add_to(plan.parameters);
  plan.parameters.add(ElementwiseParameters{
      .pitch = pitch, .blocks_across = plan.parameters.divisor(blocks_across)});
  return blocks_across * ceil_divide(packets, (pitch > 0 ? pitch : k_block_size) * abreast * each);
}

KernelPlan plan_elementwise(const ElementwiseTask& task) {
  if (const std::optional<int> row_axis = turned_axis(task)) {
    return plan_transposing(task, *row_axis);
  }
  if (const SmallVector<Window, 16> records = find_records(task); !records.empty()) {
    return plan_records(task, records);
  }
  const RowLayout layout = packet_layout(task);
  if (is_contiguous(layout) && stacking_pitch(task, layout) == 0) {
    return plan_contiguous(task, layout);
  }
  KernelPlan plan = start_plan(k_elementwise, task);
  plan.blocks[0] = add_packets(plan, task, layout);
  return plan;
}

void execute(const Launcher& launcher, const ElementwiseTask& task) {
  launcher.launch(plan_elementwise(task));
}

}  // namespace weft::impl::cuda
