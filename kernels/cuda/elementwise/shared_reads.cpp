#include "kernels/cuda/elementwise/shared_reads.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "kernels/cuda/elementwise/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace elementwise_tuning;

// How many elements input `to` lies beyond input `from`, if the two are walked alike.
std::optional<int64_t> distance(const ElementwiseTask& task, int from, int to) {
  const Operand& first = task.operands[from];
  const Operand& second = task.operands[to];
  if (first.is_position() || second.is_position() || first.dtype != second.dtype ||
      task.space.strides[from] != task.space.strides[to]) {
    return std::nullopt;
  }
  return (reinterpret_cast<intptr_t>(second.data) - reinterpret_cast<intptr_t>(first.data)) /
         item_size(first.dtype);
}

// How many elements of the space lie between two reads by `input` that are about `gap` apart in
// memory; or 0.
int64_t places_between(const IterationSpace& space, int input, int64_t gap) {
  int64_t places = space.size();
  for (int axis = 0; axis < space.rank(); ++axis) {
    places /= space.shape[axis];
    const int64_t stride = std::abs(space.strides[input][axis]);
    const int64_t steps = stride > 0 ? (gap + (stride / 2)) / stride : 0;
    if (steps > 0) {
      return steps < space.shape[axis] ? steps * places : 0;
    }
  }
  return 0;
}

// The same for a large broadcast input and its own next read of an element.
int64_t places_between_broadcasts(const ElementwiseTask& task, int input) {
  int64_t places = 1;
  for (int axis = task.space.rank() - 1; axis >= 0; --axis) {
    if (task.space.strides[input][axis] == 0) {
      return places * item_size(task.operands[input].dtype) >= k_cached_broadcast_bytes ? places
                                                                                        : 0;
    }
    places *= task.space.shape[axis];
  }
  return 0;
}

}  // namespace

SmallVector<Window, 16> find_windows(const ElementwiseTask& task, const RowLayout& layout) {
  SmallVector<Window, 16> windows;
  SmallVector<int, 16> by_address;
  for (int input = 0; input < task.operands.input_count(); ++input) {
    windows.push_back({static_cast<uint8_t>(input), 0, 0});
    const Reading reading = layout.readings[input];
    if ((reading == Reading::aligned || reading == Reading::shifted) &&
        layout.width * item_size(task.operands[input].dtype) >= k_least_window_packet_bytes) {
      by_address.push_back(input);
    }
  }
  std::ranges::sort(by_address, std::less(), [&](int input) { return task.operands[input].data; });

  bool is_shared = false;
  for (int next = 1; next < by_address.size(); ++next) {
    const int input = by_address[next];
    const uint8_t source = windows[by_address[next - 1]].source;
    const std::optional<int64_t> offset = distance(task, source, input);
    // Rows that do not meet might have memory between them that is not theirs.
    const int64_t most = std::min<int64_t>(
        {k_most_span_bytes / item_size(task.operands[input].dtype), k_most_span, layout.length});
    if (offset && *offset <= most) {
      windows[input] = {source, static_cast<uint8_t>(*offset), 0};
      windows[source].span = static_cast<uint8_t>(*offset);
      is_shared = true;
    }
  }
  return is_shared ? windows : SmallVector<Window, 16>();
}

int64_t find_repeat_pitch(const ElementwiseTask& task, const RowLayout& layout) {
  int64_t shortest = 0;
  const auto consider = [&](int64_t places) {
    const int64_t pitch =
        (places / layout.length * layout.packets_per_row) + (places % layout.length / layout.width);
    if (pitch >= k_block_size && (shortest == 0 || pitch < shortest)) {
      shortest = pitch;
    }
  };
  for (int input = 0; input < task.operands.input_count(); ++input) {
    consider(places_between_broadcasts(task, input));
    for (int other = 0; other < input; ++other) {
      if (const std::optional<int64_t> gap = distance(task, other, input)) {
        consider(places_between(task.space, input, std::abs(*gap)));
      }
    }
  }
  return shortest;
}

}  // namespace weft::impl::cuda
