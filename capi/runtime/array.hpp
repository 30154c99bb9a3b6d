#pragma once

#include <bit>

#include "capi/runtime/storage.hpp"
#include "kernels/common/dims.hpp"
#include "kernels/common/scalar_value.hpp"
#include "kernels/common/tasks/operands.hpp"

namespace weft::impl {

// A strided view of storage, or a scalar, which has none. A copy is another view.
struct Array {
  DType dtype = DType::boolean;
  bool read_only = false;
  bool weak = false;
  Dims shape;
  Dims strides;
  int64_t offset = 0;  // of element (0, ..., 0) in the storage, in bytes
  RefPtr<Stream> stream;
  RefPtr<Storage> storage;  // after the stream, so that it is freed on it
  ElementBits scalar_bits = 0;

  // Row-major and not set. They refuse a shape that no array can have.
  static Array empty(Stream& stream, DType dtype, const Dims& shape);
  // The result of a step, which gives it memory.
  static Array unallocated(Stream& stream, DType dtype, const Dims& shape);
  static Array empty_pinned(Device& gpu, DType dtype, const Dims& shape);
  static Array scalar(ScalarValue value, bool weak);

  [[nodiscard]] bool is_scalar() const { return !storage; }
  [[nodiscard]] ScalarValue scalar_value() const { return {dtype, scalar_bits}; }
  [[nodiscard]] Device& device() const { return stream->device(); }
  [[nodiscard]] int rank() const { return shape.size(); }
  [[nodiscard]] int64_t size() const { return element_count(shape); }
  [[nodiscard]] uint64_t nbytes() const { return size() * item_size(dtype); }
  [[nodiscard]] bool is_row_major() const {
    return size() == 0 || impl::is_row_major(shape, strides);
  }
  [[nodiscard]] bool is_column_major() const {
    return size() == 0 || impl::is_row_major(reversed(shape), reversed(strides));
  }
  // Element (0, ..., 0). A call may use it once it has claimed the array, unless it may defer.
  [[nodiscard]] std::byte* data() const {
    return is_scalar() ? nullptr : std::bit_cast<std::byte*>(storage->address() + offset);
  }
  [[nodiscard]] Operand operand() const { return {data(), dtype}; }
};

// The bytes of an array of this shape. Refuses a negative extent, too many axes and overflow.
uint64_t checked_nbytes(const Dims& shape, DType dtype);

// The bytes from an array's lowest element to the end of its highest.
Block footprint(const Array& array);
// The same from its first element, for a shape that is not empty.
Block footprint(std::byte* first, DType dtype, const Dims& shape, const Dims& strides);

// What a WeftArray handle points to.
struct ArrayHandle : Counted, Recycled<ArrayHandle> {
  static constexpr HandleTag k_tag = HandleTag::array;

  // The array is made in place and last, so nothing can fail once it exists.
  template <class Make>
  explicit ArrayHandle(const Make& make) : Counted(k_tag), array(make()) {}

  Array array;
};

}  // namespace weft::impl
