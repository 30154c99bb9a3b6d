#include "kernels/common/tasks/reduce.hpp"

#include <cstdlib>

namespace weft::impl {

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
  for (int input = 1; input < operands.input_count(); ++input) {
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

}  // namespace weft::impl
