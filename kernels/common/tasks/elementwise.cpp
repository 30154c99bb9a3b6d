#include "kernels/common/tasks/elementwise.hpp"

#include <algorithm>
#include <cstdlib>

namespace weft::impl {
namespace {

// Below this, caches absorb the strided accesses and tiles would be mostly empty.
constexpr int64_t k_least_transposed_extent = 16;

}  // namespace

void ElementwiseTask::normalize() {
  const int output = input_count();
  const bool counts_positions = std::any_of(operands.begin(), operands.end(),
                                            [](const Operand& x) { return x.is_position(); });
  for (int axis = 0; axis < space.rank() && !counts_positions; ++axis) {
    if (space.strides[output][axis] < 0) {
      for (int i = 0; i < operands.size(); ++i) {
        int64_t& stride = space.strides[i][axis];
        operands[i].advance(stride * (space.shape[axis] - 1));
        stride = -stride;
      }
    }
  }
  space.collapse(output);
}

bool ElementwiseTask::is_transposed_along(int input, int axis) const {
  const int64_t along = std::abs(space.strides[input][axis]);
  const int64_t across = std::abs(space.strides[input].back());
  return along != 0 && along * k_least_transposed_extent <= across;
}

int ElementwiseTask::transposed_axis() const {
  if (space.shape.back() < k_least_transposed_extent) {
    return -1;
  }
  int best_axis = -1;
  int64_t shortest = 0;
  for (int input = 0; input < input_count(); ++input) {
    for (int axis = 0; axis + 1 < space.rank(); ++axis) {
      const int64_t stride = std::abs(space.strides[input][axis]);
      if (space.shape[axis] >= k_least_transposed_extent && is_transposed_along(input, axis) &&
          (best_axis < 0 || stride < shortest)) {
        best_axis = axis;
        shortest = stride;
      }
    }
  }
  return best_axis;
}

void ReduceTask::normalize() {
  const auto bytes_read = [&](int input) {
    double bytes = item_size(operands[input].dtype);
    for (const IterationSpace* space : {&kept, &reduced}) {
      for (int axis = 0; axis < space->rank(); ++axis) {
        bytes *= space->strides[input][axis] == 0 ? 1 : static_cast<double>(space->shape[axis]);
      }
    }
    return bytes;
  };
  for (int input = 1; input < input_count(); ++input) {
    lead = bytes_read(input) > bytes_read(lead) ? input : lead;
  }
  kept.collapse(lead);
  reduced.collapse(lead);
}

bool ReduceTask::keeps_innermost() const {
  const int64_t kept_stride = std::abs(kept.strides[lead].back());
  const int64_t reduced_stride = std::abs(reduced.strides[lead].back());
  return kept_stride != 0 && (reduced_stride == 0 || kept_stride < reduced_stride);
}

ElementwiseTask AdjacentTask::pairs() const {
  const Dims& input_strides = space.strides[0];
  const Dims& output_strides = space.strides[1];
  Operand element = input;
  Operand neighbour = input;
  Operand result = output;
  if (left) {
    element.advance(input_strides[axis]);
    result.advance(output_strides[axis]);
  } else {
    neighbour.advance(input_strides[axis]);
  }

  ElementwiseTask task{program,
                       {element, neighbour, result},
                       {space.shape, {input_strides, input_strides, output_strides}}};
  --task.space.shape[axis];
  task.normalize();
  return task;
}

ElementwiseTask AdjacentTask::unpaired_edge() const {
  const DType stored = input.dtype == DType::boolean ? DType::uint8 : input.dtype;
  ElementwiseTask task{{}, {{input.data, stored}, output}, space};
  task.program.nodes = {{NodeKind::input, stored}, {NodeKind::cast, input.dtype}};
  task.program.result = 1;
  if (!left) {
    for (int i = 0; i < 2; ++i) {
      task.operands[i].advance(space.strides[i][axis] * (space.shape[axis] - 1));
    }
  }
  task.space.shape[axis] = 1;
  task.normalize();
  return task;
}

}  // namespace weft::impl
