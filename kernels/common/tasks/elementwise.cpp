#include "kernels/common/tasks/elementwise.hpp"

#include <algorithm>
#include <cstdlib>

namespace weft::impl {
namespace {

// Below this, caches absorb the strided accesses and tiles would be mostly empty.
constexpr int64_t k_least_transposed_extent = 16;

}  // namespace

void ElementwiseTask::normalize_by(int lead) {
  const bool counts_positions = std::any_of(operands.begin(), operands.end(),
                                            [](const Operand& x) { return x.is_position(); });
  for (int axis = 0; axis < space.rank() && !counts_positions; ++axis) {
    if (space.strides[lead][axis] < 0) {
      for (int i = 0; i < operands.size(); ++i) {
        int64_t& stride = space.strides[i][axis];
        operands[i].advance(stride * (space.shape[axis] - 1));
        stride = -stride;
      }
    }
  }
  space.collapse(lead);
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
  for (int input = 0; input < operands.input_count(); ++input) {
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

}  // namespace weft::impl
