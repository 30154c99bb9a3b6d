#include "capi/ops/core/overlap.hpp"

#include <cstdlib>

#include "capi/fusion/planner/region.hpp"
#include "kernels/common/iteration_space.hpp"

namespace weft::impl {
namespace {

// From the first element of `a` to that of `b`. Storage may get its memory at any moment, so only
// that of different storage is looked at.
int64_t bytes_between(const Array& a, const Array& b) {
  return a.storage.get() == b.storage.get()
             ? b.offset - a.offset
             : reinterpret_cast<intptr_t>(b.data()) - reinterpret_cast<intptr_t>(a.data());
}

bool is_same_elements(const Array& input, const Dims& strides, const Array& output) {
  for (int axis = 0; axis < output.rank(); ++axis) {
    if (output.shape[axis] > 1 && strides[axis] != output.strides[axis]) {
      return false;
    }
  }
  return bytes_between(input, output) == 0 && item_size(input.dtype) == item_size(output.dtype);
}

}  // namespace

bool may_overlap(const Array& a, const Array& b) {
  if (a.is_scalar() || b.is_scalar() ||
      (a.storage.get() != b.storage.get() && !(a.storage->is_shared() && b.storage->is_shared())) ||
      a.size() == 0 || b.size() == 0) {
    return false;
  }
  return fusion::Region(0, a.dtype, a.shape, a.strides)
      .may_overlap({bytes_between(a, b), b.dtype, b.shape, b.strides});
}

bool overwrites_unread(const Array& output, const Array& input, const Dims& strides) {
  return may_overlap(input, output) && !is_same_elements(input, strides, output);
}

bool may_overlap_itself(const Array& array) {
  if (array.size() <= 1) {
    return false;
  }
  IterationSpace space{array.shape, {array.strides}};
  space.collapse(0);
  // Each axis must step past all that the axes inside it cover.
  int64_t covered = 0;
  for (int axis = space.rank() - 1; axis >= 0; --axis) {
    const int64_t step = std::abs(space.strides[0][axis]);
    if (step <= covered) {
      return true;
    }
    covered += step * (space.shape[axis] - 1);
  }
  return false;
}

}  // namespace weft::impl
