#include "kernels/common/iteration_space.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

namespace weft::impl {

void IterationSpace::swap_axes(int a, int b) {
  std::swap(shape[a], shape[b]);
  for (Dims& steps : strides) {
    std::swap(steps[a], steps[b]);
  }
}

void IterationSpace::erase_axis(int axis) {
  shape.erase(axis);
  for (Dims& steps : strides) {
    steps.erase(axis);
  }
}

IterationSpace IterationSpace::axes(int first, int last) const {
  const auto part_of = [&](const Dims& dims) {
    return Dims(std::span(dims.begin() + first, dims.begin() + last));
  };
  IterationSpace part;
  part.shape = part_of(shape);
  for (const Dims& steps : strides) {
    part.strides.push_back(part_of(steps));
  }
  return part;
}

void IterationSpace::collapse(int lead) {
  for (int axis = rank() - 1; axis >= 0; --axis) {
    if (shape[axis] == 1) {
      erase_axis(axis);
    }
  }

  // An axis that the lead does not move along goes outermost.
  const auto reach = [&](int axis) {
    const int64_t stride = strides[lead][axis];
    return stride == 0 ? std::numeric_limits<int64_t>::max() : std::abs(stride);
  };
  for (int placed = 1; placed < rank(); ++placed) {
    for (int axis = placed; axis > 0 && reach(axis - 1) < reach(axis); --axis) {
      swap_axes(axis - 1, axis);
    }
  }

  for (int axis = rank() - 1; axis > 0; --axis) {
    const auto continues = [&](const Dims& steps) {
      return steps[axis - 1] == steps[axis] * shape[axis];
    };
    if (std::all_of(strides.begin(), strides.end(), continues)) {
      shape[axis] *= shape[axis - 1];
      erase_axis(axis - 1);
    }
  }

  if (shape.empty()) {
    shape.push_back(1);
    for (Dims& steps : strides) {
      steps.push_back(0);
    }
  }
}

}  // namespace weft::impl
