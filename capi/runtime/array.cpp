#include "capi/runtime/array.hpp"

#include <cstdlib>

#include "capi/runtime/graph.hpp"

namespace weft::impl {
namespace {

Array row_major_over(RefPtr<Storage> storage, Stream& stream, DType dtype, const Dims& shape) {
  return {.dtype = dtype,
          .shape = shape,
          .strides = row_major_strides(shape),
          .stream = RefPtr(stream),
          .storage = std::move(storage)};
}

}  // namespace

uint64_t checked_nbytes(const Dims& shape, DType dtype) {
  if (shape.size() > k_max_rank) {
    refuse("the array would have ", shape.size(), " axes; the most is ", k_max_rank);
  }
  // Extents of 0 are left out, so that strides cannot overflow either.
  int64_t nbytes = item_size(dtype);
  bool has_elements = true;
  for (const int64_t extent : shape) {
    if (extent < 0) {
      refuse("shape ", shape, " has a negative extent");
    }
    has_elements = has_elements && extent > 0;
    if (extent > 0 && __builtin_mul_overflow(nbytes, extent, &nbytes)) {
      refuse("shape ", shape, " of ", dtype, " is too large: its size in bytes overflows int64");
    }
  }
  return has_elements ? nbytes : 0;
}

Block footprint(std::byte* first, DType dtype, const Dims& shape, const Dims& strides) {
  int64_t below = 0;
  int64_t above = 0;
  for (int axis = 0; axis < shape.size(); ++axis) {
    const int64_t reach = strides[axis] * (shape[axis] - 1);
    (reach < 0 ? below : above) += std::abs(reach);
  }
  const int size = item_size(dtype);
  return {first - (below * size), static_cast<uint64_t>((below + above + 1) * size)};
}

Block footprint(const Array& array) {
  if (array.is_scalar() || array.size() == 0) {
    return {array.data(), 0};
  }
  return footprint(array.data(), array.dtype, array.shape, array.strides);
}

Array Array::unallocated(Stream& stream, DType dtype, const Dims& shape) {
  RefPtr<Storage> storage = Storage::unallocated(stream, checked_nbytes(shape, dtype));
  storage->mark_made_beside(stream.is_capturing() ? 0 : Capture::begun_by_this_thread());
  return row_major_over(std::move(storage), stream, dtype, shape);
}

Array Array::empty(Stream& stream, DType dtype, const Dims& shape) {
  Array array = unallocated(stream, dtype, shape);
  array.storage->allocate_on(stream);
  return array;
}

Array Array::empty_pinned(Device& gpu, DType dtype, const Dims& shape) {
  return row_major_over(Storage::allocate_pinned(gpu, checked_nbytes(shape, dtype)),
                        Device::host().default_stream(), dtype, shape);
}

Array Array::scalar(ScalarValue value, bool weak) {
  Array array;
  array.dtype = value.dtype;
  array.read_only = true;
  array.weak = weak;
  array.scalar_bits = value.bits;
  return array;
}

}  // namespace weft::impl
