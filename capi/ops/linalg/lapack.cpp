#include "capi/ops/linalg/lapack.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/operands.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/linalg/matrices.hpp"

namespace weft::impl {
namespace {

// The libraries count elements and workspace in 32 bits.
constexpr int64_t k_most_elements = INT32_MAX;

}  // namespace

void check_element_count(int64_t rows, int64_t columns) {
  if (columns > 0 && rows > k_most_elements / columns) {
    fail(ErrorCode::unsupported, "a matrix of ", rows, " by ", columns,
         " is needed; none may have more than ", k_most_elements, " elements");
  }
}

Array column_major(Stream& stream, DType dtype, const Dims& batch, int64_t rows, int64_t columns) {
  check_element_count(rows, columns);
  return matrix_transpose(Array::empty(stream, dtype, shape_in(batch, {columns, rows})));
}

Array column_major_copy(const Array& x, DType dtype) {
  Array copy = column_major(*x.stream, dtype, batch_of(x).shape, rows_of(x), columns_of(x));
  assign(x, copy);
  return copy;
}

void check_spectral(const Array& a) {
  if (std::min(rows_of(a), columns_of(a)) > k_longest_spectral_side) {
    fail(ErrorCode::unsupported, "a has shape ", a.shape,
         "; the shorter side of its matrices may be at most ", k_longest_spectral_side);
  }
  a.stream->refuse_if_capturing("finding the eigenvalues or singular values of large matrices");
}

Array run_routine(Routine routine, const LapackArrays& arrays, int64_t inner) {
  const bool has_shape_of_b = arrays.b != nullptr && routine != Routine::gesvd;
  const Array& shaped = has_shape_of_b ? *arrays.b : *arrays.a;
  const Dims batch = batch_of(shaped).shape;
  Array info = Array::empty(*shaped.stream, DType::int32, batch);
  const auto operand = [&](const Array* array) {
    if (array == nullptr) {
      return LapackOperand();
    }
    return LapackOperand{
        array->data(),
        batch.empty() ? 0 : array->strides[batch.size() - 1] * item_size(array->dtype)};
  };
  const LapackTask task{.routine = routine,
                        .dtype = shaped.dtype,
                        .count = element_count(batch),
                        .rows = static_cast<int32_t>(rows_of(shaped)),
                        .columns = static_cast<int32_t>(columns_of(shaped)),
                        .inner = static_cast<int32_t>(inner),
                        .a = operand(arrays.a),
                        .b = operand(arrays.b),
                        .c = operand(arrays.c),
                        .values = operand(arrays.values),
                        .pivots = operand(arrays.pivots),
                        .info = operand(&info)};
  submit(*shaped.stream, task, {{arrays.a, "a"}, {arrays.b, "b"}},
         {arrays.a, arrays.b, arrays.c, arrays.values, arrays.pivots, &info});
  return info;
}

Array unswapped_pivots(const Array& packed) {
  Stream& stream = *packed.stream;
  const Array in_place = Array::empty(stream, DType::int32, {rows_of(packed)});
  fill_arange(int64_t{1}, int64_t{1}, in_place);
  Array pivots =
      Array::empty(stream, DType::int32, shape_in(batch_of(packed).shape, {rows_of(packed)}));
  assign(in_place, pivots);
  return pivots;
}

Array factor_in_place(const Array& packed) {
  Array pivots = Array::empty(*packed.stream, DType::int32,
                              shape_in(batch_of(packed).shape, {columns_of(packed)}));
  run_routine(Routine::getrf, {.a = &packed, .pivots = &pivots});
  return pivots;
}

}  // namespace weft::impl
