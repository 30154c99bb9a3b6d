#include "capi/ops/linalg/matrices.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/views.hpp"

namespace weft::impl {

void check_matrices(const Array& x, std::string_view name) {
  if (x.rank() < 2) {
    refuse(name, " has shape ", x.shape, "; it must have at least the two axes of a matrix");
  }
}

void check_square(const Array& x, std::string_view name) {
  check_matrices(x, name);
  if (rows_of(x) != columns_of(x)) {
    refuse(name, " has shape ", x.shape, "; its matrices must be square");
  }
}

Array batch_of(const Array& x) {
  Array batch = x;
  batch.shape.truncate(x.rank() - 2);
  batch.strides.truncate(x.rank() - 2);
  return batch;
}

Dims joint_batch(const Array& left, const Array& right, const Array& a, const Array& b) {
  Dims shape = batch_of(left).shape;
  if (!broadcast_with(shape, batch_of(right).shape)) {
    refuse("a has shape ", a.shape, " and b has shape ", b.shape,
           "; the axes before the last two must broadcast");
  }
  return shape;
}

Array right_hand_sides(const Array& a, const Array& b) {
  Array sides = b.rank() == 1 ? expand_dims(b, 1) : b;
  if (b.rank() == 0 || rows_of(sides) != rows_of(a)) {
    refuse("a has shape ", a.shape, " and b has shape ", b.shape, "; b must be a vector of ",
           rows_of(a), ", or have matrices of that many rows");
  }
  return sides;
}

Value nan_of(DType dtype) {
  return is_complex(dtype) ? Computation::number(scalar::quiet_nan<Complex128>())
                           : Computation::number(scalar::quiet_nan<double>());
}

Dims shape_in(const Dims& batch, std::initializer_list<int64_t> extents) {
  Dims shape = batch;
  shape.append({extents.begin(), extents.size()});
  return shape;
}

Array matrix_transpose(const Array& x) {
  Array view = x;
  std::swap(view.shape[x.rank() - 2], view.shape.back());
  std::swap(view.strides[x.rank() - 2], view.strides.back());
  return view;
}

Array diagonals_of(const Array& x) {
  return diagonal(x, -2, -1, 0);
}

Array corner_of(const Array& x, int64_t rows, int64_t columns) {
  return narrow(narrow(x, x.rank() - 2, 0, rows), x.rank() - 1, 0, columns);
}

Array columns_from(const Array& x, int64_t first) {
  return narrow(x, x.rank() - 1, first, columns_of(x) - first);
}

Array conjugate_transpose(const Array& x) {
  return matrix_transpose(is_complex(x.dtype) ? unary(Op::conj, x, nullptr) : x);
}

Array beside_matrices(const Array& numbers) {
  return expand_dims(expand_dims(numbers, -1), -1);
}

Places::Places(Stream& stream, int64_t rows, int64_t columns) {
  const Array counting = Array::empty(stream, DType::int32, {std::max(rows, columns)});
  fill_arange(int64_t{0}, int64_t{1}, counting);
  rows_ = expand_dims(narrow(counting, 0, 0, rows), -1);
  columns_ = narrow(counting, 0, 0, columns);
}

Value Places::row_is(Op comparison, Computation& computation) const {
  const Value row = computation.input(rows_, "rows");
  return computation.apply(comparison, row, computation.input(columns_, "columns"));
}

void store_triangle(const Array& x, Triangle triangle, bool is_unit, const Array& into) {
  if (into.size() == 0) {
    return;
  }
  const Places places(*into.stream, rows_of(x), columns_of(x));
  Computation computation;
  const Value is_outside =
      places.row_is(triangle == Triangle::lower ? Op::less : Op::greater, computation);
  const Value kept =
      computation.where(is_outside, Computation::number(false), computation.input(x, "a"));
  store(computation,
        is_unit ? computation.where(places.row_is(Op::equal, computation),
                                    Computation::number(true), kept)
                : kept,
        into);
}

void store_identity(const Array& into) {
  fill_with(ScalarValue::of(false), into);
  fill_with(ScalarValue::of(true), diagonals_of(into));
}

void store_unless_at_fault(Computation& computation, const Value& value, const Array& faults,
                           const Array& into) {
  const Array beside = beside_matrices(faults);
  store(computation,
        computation.where(computation.input(beside, "status"), nan_of(into.dtype), value), into);
}

}  // namespace weft::impl
