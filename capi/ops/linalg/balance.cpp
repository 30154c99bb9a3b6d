#include "capi/ops/linalg/balance.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/linalg/lapack.hpp"
#include "capi/ops/linalg/matrices.hpp"
#include "capi/ops/linalg/terms.hpp"

namespace weft::impl {
namespace {

Array peaks_along(const Array& matrices, int32_t axis) {
  Computation each;
  const Value size = each.rough_size(each.input(matrices, "a"));
  const std::array axes{axis};
  return reduce(each, size,
                {.reduction = Reduction::max, .axes = axes, .keep_dims = true, .dtype = {}},
                nullptr);
}

}  // namespace

Balance balance(const Array& matrices) {
  const DType dtype = matrices.dtype;
  const Array peaks = peaks_along(matrices, k_down);
  Terms terms;
  terms.define("Column", peaks);
  terms.define("Row", matrix_transpose(peaks_along(matrices, k_across)));
  terms.define("Modest", by_precision(dtype, scalar::k_modest<float>, scalar::k_modest<double>));
  const Array flags = as_row_major(terms.folded(
      Reduction::any, k_across, "(Column > Modest) | (minimum(Row, Column) * Modest < 1)"));

  const Array scales = Array::empty(*matrices.stream, dtype,
                                    shape_in(batch_of(matrices).shape, {2, rows_of(matrices)}));
  fill_with(ScalarValue::of(true), scales);
  run_routine(Routine::mend, {.a = &matrices, .c = &flags, .values = &scales});
  const Array reals = is_complex(dtype) ? unary(Op::real, scales, nullptr) : scales;
  const auto row = [&](int64_t number) { return narrow(reals, reals.rank() - 2, number, 1); };
  return {scales, flags, matrix_transpose(row(0)), row(1), peaks};
}

}  // namespace weft::impl
