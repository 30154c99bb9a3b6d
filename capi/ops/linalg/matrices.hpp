// Arrays as batches of matrices, which lie in their last two axes.
#pragma once

#include <string_view>

#include "capi/ops/core/computation.hpp"

namespace weft::impl {

void check_matrices(const Array& x, std::string_view name);
void check_square(const Array& x, std::string_view name);

inline int64_t rows_of(const Array& x) {
  return x.shape[x.rank() - 2];
}

inline int64_t columns_of(const Array& x) {
  return x.shape[x.rank() - 1];
}

// The first element of each matrix.
Array batch_of(const Array& x);
// Refuses batches that do not broadcast. `a` and `b` are the caller's, for the message.
Dims joint_batch(const Array& left, const Array& right, const Array& a, const Array& b);
// `b` as matrices with the rows of those of `a`: a vector is one column.
Array right_hand_sides(const Array& a, const Array& b);
// The batch's shape, and then these extents.
Dims shape_in(const Dims& batch, std::initializer_list<int64_t> extents);

// For the dtypes that matrices are factored in.
constexpr double by_precision(DType dtype, double of_float32, double of_float64) {
  return part_dtype(dtype) == DType::float32 ? of_float32 : of_float64;
}
constexpr double epsilon_of(DType dtype) {
  return by_precision(dtype, 0x1p-23, 0x1p-52);
}
constexpr double least_normal_of(DType dtype) {
  return by_precision(dtype, 0x1p-126, 0x1p-1022);
}
// In both parts, if it has two.
Value nan_of(DType dtype);

// Views.
Array matrix_transpose(const Array& x);
Array diagonals_of(const Array& x);
Array corner_of(const Array& x, int64_t rows, int64_t columns);
Array columns_from(const Array& x, int64_t first);
// One number for each member, in a shape that broadcasts to the matrices.
Array beside_matrices(const Array& numbers);

// A view, unless it is complex.
Array conjugate_transpose(const Array& x);

// The row and the column of each element of a matrix, as inputs of computations.
class Places {
 public:
  Places(Stream& stream, int64_t rows, int64_t columns);

  // Such as Op::greater, for the elements below the diagonal.
  Value row_is(Op comparison, Computation& computation) const;
  // From 0 to one less than the columns, as int32.
  [[nodiscard]] const Array& columns() const { return columns_; }

 private:
  Array rows_;
  Array columns_;
};

enum class Triangle : uint8_t { lower, upper };

// Writes that triangle of `x` and zeros. With `is_unit` the diagonal is ones.
void store_triangle(const Array& x, Triangle triangle, bool is_unit, const Array& into);
void store_identity(const Array& into);
// Writes `value`, but NaN in the members for which `faults` is not 0.
void store_unless_at_fault(Computation& computation, const Value& value, const Array& faults,
                           const Array& into);

}  // namespace weft::impl
