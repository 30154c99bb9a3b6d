// The host's side of kernels/cuda/elementwise/device/records.cuh.

#include <algorithm>
#include <utility>

#include "kernels/cuda/elementwise/plans.hpp"
#include "kernels/cuda/elementwise/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace elementwise_tuning;

constexpr KernelTemplate k_records{
    "kernels/cuda/elementwise/device/records.cuh", "Records", {"run"}};

// The fields of the records, one after another, that an operand could be one field of; or 0.
int field_count(const ElementwiseTask& task, int operand) {
  const Dims& strides = task.space.strides[operand];
  const int64_t fields = strides.back();
  if (fields < 2 || fields > k_most_record_fields || task.operands[operand].is_position() ||
      fields * item_size(task.operands[operand].dtype) > k_most_record_bytes) {
    return 0;
  }
  for (int axis = task.space.rank() - 1; axis > 0; --axis) {
    if (strides[axis - 1] != strides[axis] * task.space.shape[axis]) {
      return 0;
    }
  }
  return static_cast<int>(fields);
}

// Sets the windows of the operands from `first` up to `last` that make up records. Only one field
// in `fields_per_member` need be among them. Returns whether any do.
bool find_records(const ElementwiseTask& task, int first, int last, int fields_per_member,
                  std::span<Window> windows) {
  SmallVector<int, 32> by_address;
  for (int operand = first; operand < last; ++operand) {
    if (field_count(task, operand) > 0) {
      by_address.push_back(operand);
    }
  }
  std::ranges::sort(by_address, std::less(), [&](int i) { return task.operands[i].data; });

  bool has_any = false;
  for (int start = 0, end = 0; start < by_address.size(); start = end) {
    const int source = by_address[start];
    const int fields = field_count(task, source);
    const int size = item_size(task.operands[source].dtype);
    const auto offset_of = [&](int i) {
      return (reinterpret_cast<uintptr_t>(task.operands[by_address[i]].data) -
              reinterpret_cast<uintptr_t>(task.operands[source].data)) /
             size;
    };
    while (end < by_address.size() && std::cmp_less(offset_of(end), fields) &&
           field_count(task, by_address[end]) == fields &&
           item_size(task.operands[by_address[end]].dtype) == size) {
      ++end;
    }
    if (end - start < 2 || (end - start) * fields_per_member < fields) {
      continue;
    }
    has_any = true;
    for (int i = start; i < end; ++i) {
      windows[by_address[i]] = {static_cast<uint8_t>(source), static_cast<uint8_t>(offset_of(i)),
                                static_cast<uint8_t>(fields - 1)};
    }
  }
  return has_any;
}

Reading reading_of(const ElementwiseTask& task, int operand, Window window) {
  if (window.span > 0) {
    const auto address = reinterpret_cast<uintptr_t>(task.operands[window.source].data);
    return address % k_widest_access == 0 ? Reading::aligned : Reading::shifted;
  }
  if (task.operands[operand].is_position()) {
    return Reading::position;
  }
  const bool stays = std::ranges::count(task.space.strides[operand], 0) == task.space.rank();
  return stays ? Reading::repeated : Reading::scattered;
}

}  // namespace

SmallVector<Window, 16> find_records(const ElementwiseTask& task) {
  SmallVector<Window, 16> windows;
  if (std::ranges::none_of(task.space.strides,
                           [](const Dims& steps) { return steps.back() > 1; })) {
    return windows;
  }
  for (int operand = 0; operand < task.operands.size(); ++operand) {
    windows.push_back({static_cast<uint8_t>(operand), 0, 0});
  }
  const bool reads_any =
      find_records(task, 0, task.operands.input_count(), k_fields_per_used_field, windows);
  const bool writes_any =
      find_records(task, task.operands.output_number(), task.operands.size(), 1, windows);
  windows.truncate(reads_any || writes_any ? windows.size() : 0);
  return windows;
}

KernelPlan plan_records(const ElementwiseTask& task, const SmallVector<Window, 16>& windows) {
  KernelPlan plan = start_plan(k_records, task);
  plan.spec.windows = windows;
  int bytes_read = 0;
  int bytes_written = 0;
  int largest_record = k_widest_access;
  for (int operand = 0; operand < task.operands.size(); ++operand) {
    const Window window = windows[operand];
    const Reading reading = reading_of(task, operand, window);
    const bool is_input = operand < task.operands.input_count();
    is_input ? plan.spec.readings.push_back(reading) : plan.spec.writings.push_back(reading);
    if (window.source == operand && reading != Reading::repeated) {
      const int bytes = (window.span + 1) * item_size(task.operands[operand].dtype);
      (is_input ? bytes_read : bytes_written) += bytes;
      largest_record = std::max(largest_record, bytes);
    }
  }
  const int affordable = k_most_unrolled_weight / (weight_of(task.program) + 1);
  const int unroll = std::clamp(
      std::min(k_record_bytes_in_flight / std::max(bytes_read, bytes_written), affordable), 1,
      k_most_unroll);
  plan.spec.settings = {
      {"unroll", unroll}, {"rank", task.space.rank()}, {"run_bytes", k_warp_size * largest_record}};

  const int64_t count = task.space.size();
  plan.parameters.add_walk(task.space);
  plan.parameters.add(RecordsParameters{.count = count});
  plan.blocks[0] = ceil_divide(count, int64_t{k_block_size} * unroll);
  return plan;
}

}  // namespace weft::impl::cuda
