#include "capi/ops/linalg/singularity.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/linalg/lapack.hpp"
#include "capi/ops/linalg/matrices.hpp"
#include "capi/ops/linalg/terms.hpp"

namespace weft::impl {

Array singularity_of(const Array& packed) {
  Stream& stream = *packed.stream;
  const int64_t side = rows_of(packed);
  const Dims batch = batch_of(packed).shape;
  const Array pivots = unswapped_pivots(packed);
  const Array places = Array::empty(stream, part_dtype(packed.dtype), {side});
  fill_arange(int64_t{1}, int64_t{1}, places);

  Terms terms;
  terms.define("LU", packed);
  terms.define("I", expand_dims(places, -1));
  terms.define("J", places);
  terms.define("Pivot", expand_dims(diagonals_of(packed), -1));
  constexpr const char* k_size_in_u = "where(I > J, 0, abs(LU))";
  terms.define("Column", matrix_transpose(terms.folded(Reduction::max, k_down, k_size_in_u)));
  terms.define("Row", terms.folded(Reduction::max, k_across, k_size_in_u));
  terms.define("Peak", terms.folded(Reduction::max, k_down, "Row"));

  const Array y = column_major(stream, packed.dtype, batch, side, 1);
  terms.store_in(y, "Column / sqrt(Peak) * (1.5 + sin(I * sqrt(I)) / 2)");
  run_routine(Routine::getrs, {.a = &packed, .b = &y, .pivots = &pivots}, 1);
  terms.define("Y", y);
  terms.define("Product", terms.folded(Reduction::sum, k_down, "abs(Y) * Row"));

  const Array z = column_major(stream, packed.dtype, batch, side, 1);
  terms.store_in(z, "where(Y == 0, 1, conj(Y) / abs(Y)) * (Row / sqrt(Peak))");
  run_routine(Routine::getrs, {.a = &packed, .b = &z, .pivots = &pivots});
  terms.define("Z", matrix_transpose(z));

  // Each column of L is scaled by the size of the row of U that it multiplies.
  terms.define("Scale", matrix_transpose(terms.folded(Reduction::max, k_across, "Row / Product")));
  terms.define("Left", matrix_transpose(terms.folded(
                           Reduction::sum, k_down,
                           "square(abs(where(I > J, Y * LU, where(I == J, Y, 0))) * Scale)")));
  terms.define("Right", terms.folded(Reduction::sum, k_across,
                                     "where(I > J, 0, square(abs(LU / Row * Z) * sqrt(Peak)))"));
  terms.define("Squares", terms.folded(Reduction::sum, k_down, "Left * Right"));
  terms.define("Null", terms.folded(Reduction::any, k_down, "Pivot == 0"));
  terms.define("Share", scalar::singular_epsilons(side) * epsilon_of(packed.dtype));
  const Array verdicts = Array::empty(stream, places.dtype, shape_in(batch, {1, 1}));
  terms.store_in(verdicts,
                 "where(isfinite(Peak), where(Null | (Squares * Share * Share >= 1), 1, 0), nan)");
  return reshape(verdicts, batch);
}

}  // namespace weft::impl
