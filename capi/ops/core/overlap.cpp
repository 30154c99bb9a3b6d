#include "capi/ops/core/overlap.hpp"

#include <cstdlib>
#include <numeric>

#include "capi/runtime/blocks.hpp"
#include "kernels/common/iteration_space.hpp"

namespace weft::impl {
namespace {

// Every element lies a multiple of this many bytes from the first.
int64_t pitch_of(const Array& array) {
  int64_t pitch = 0;
  for (int axis = 0; axis < array.rank(); ++axis) {
    if (array.shape[axis] > 1) {
      pitch = std::gcd(pitch, array.strides[axis] * item_size(array.dtype));
    }
  }
  return pitch;
}

// Whether the elements of one fall in the gaps of the other, as x[0::2] and x[1::2] do.
bool interleave(const Array& a, const Array& b) {
  const int64_t pitch = std::gcd(pitch_of(a), pitch_of(b));
  if (pitch == 0) {
    return false;
  }
  const int64_t phase = (((b.data - a.data) % pitch) + pitch) % pitch;
  return phase >= item_size(a.dtype) && pitch - phase >= item_size(b.dtype);
}

bool is_same_elements(const Array& input, const Dims& strides, const Array& output) {
  for (int axis = 0; axis < output.rank(); ++axis) {
    if (output.shape[axis] > 1 && strides[axis] != output.strides[axis]) {
      return false;
    }
  }
  return input.data == output.data && item_size(input.dtype) == item_size(output.dtype);
}

}  // namespace

bool may_overlap(const Array& a, const Array& b) {
  return overlap(footprint(a), footprint(b)) && !interleave(a, b);
}

bool overwrites_unread(const Array& output, const Array& input, const Dims& strides) {
  return !is_same_elements(input, strides, output) && may_overlap(input, output);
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
