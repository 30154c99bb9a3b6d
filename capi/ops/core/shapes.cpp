#include "capi/ops/core/shapes.hpp"

namespace weft::impl {
namespace {

[[gnu::noinline]] void add_leading_axes(Dims& shape, int rank) {
  while (shape.size() < rank) {
    shape.insert(0, 1);
  }
}

}  // namespace

int checked_axis(int32_t axis, int rank, std::string_view name) {
  if (rank == 0) {
    refuse(name, " is ", axis, ", but a 0-d array has no axes");
  }
  if (axis < -rank || axis >= rank) {
    refuse(name, " is ", axis, "; with ", rank, " axes it must be from ", -rank, " to ", rank - 1);
  }
  return axis < 0 ? axis + rank : axis;
}

uint64_t axis_mask(AxisList axes, int rank) {
  if (!axes) {
    return (uint64_t{1} << rank) - 1;
  }
  uint64_t mask = 0;
  for (const int32_t listed : *axes) {
    const int axis = checked_axis(listed, rank, "an axis in axes");
    if (has_axis(mask, axis)) {
      refuse("axes names axis ", axis, " twice; each may appear once");
    }
    mask |= uint64_t{1} << axis;
  }
  return mask;
}

bool broadcast_with(Dims& shape, const Dims& other) {
  if (shape.empty()) {
    shape.append(other);
    return true;
  }
  if (shape.size() < other.size()) {
    add_leading_axes(shape, other.size());
  }
  const int skipped = shape.size() - other.size();
  for (int axis = 0; axis < other.size(); ++axis) {
    int64_t& extent = shape[skipped + axis];
    if (extent == 1) {
      extent = other[axis];
    } else if (other[axis] != 1 && other[axis] != extent) {
      return false;
    }
  }
  return true;
}

void check_broadcasts(const Array& array, const Dims& shape, std::string_view name) {
  const int added = shape.size() - array.rank();
  for (int axis = 0; axis < array.rank(); ++axis) {
    if (added < 0 || (array.shape[axis] != 1 && array.shape[axis] != shape[added + axis])) {
      refuse(name, " has shape ", array.shape, ", which does not broadcast to ", shape);
    }
  }
}

Dims broadcast_strides(const Array& array, const Dims& shape, std::string_view name) {
  check_broadcasts(array, shape, name);
  const int added = shape.size() - array.rank();
  Dims strides = Dims::filled(shape.size(), 0);
  for (int axis = 0; axis < array.rank(); ++axis) {
    if (array.shape[axis] == shape[added + axis]) {
      strides[added + axis] = array.strides[axis];
    }
  }
  return strides;
}

}  // namespace weft::impl
