#include "capi/ops/linalg/large_systems.hpp"

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/linalg/balance.hpp"
#include "capi/ops/linalg/headroom.hpp"
#include "capi/ops/linalg/lapack.hpp"
#include "capi/ops/linalg/matrices.hpp"
#include "capi/ops/linalg/singularity.hpp"
#include "capi/ops/linalg/terms.hpp"

namespace weft::impl {
namespace {

using scalar::MatrixOp;

struct Factors {
  Array packed;  // an upper triangle is its own U
  Array pivots;
  Balance balance;
  Array is_finite;  // this and the next are beside the matrices
  Array verdicts;   // as singularity_of() gives them
};

Factors factor(MatrixOp op, const Array& a, DType dtype) {
  Factors factors;
  const Array& packed = factors.packed =
      column_major(*a.stream, dtype, batch_of(a).shape, rows_of(a), rows_of(a));
  const bool is_triangle = op == MatrixOp::solve_upper || op == MatrixOp::solve_unit_upper;
  if (is_triangle) {
    store_triangle(a, Triangle::upper, op == MatrixOp::solve_unit_upper, packed);
  } else {
    assign(a, packed);
  }
  factors.balance = balance(packed);

  Terms terms;
  terms.define("Peak", factors.balance.peaks);
  factors.is_finite = terms.folded(Reduction::all, k_across, "isfinite(Peak)");
  if (is_triangle) {
    factors.pivots = unswapped_pivots(packed);
    terms.define("Pivot", expand_dims(diagonals_of(packed), -1));
    factors.verdicts = terms.folded(Reduction::any, k_down, "Pivot == 0");
    return factors;
  }
  factors.pivots = factor_in_place(packed);
  terms.define("Finite", factors.is_finite);
  terms.define("Verdict", beside_matrices(singularity_of(packed)));
  // Where a finite matrix has factors that are not, a pivot was too small to divide by.
  factors.verdicts = terms.evaluated("where(Finite, fmin(Verdict, 1), nan)");
  return factors;
}

// For each column, as a row: whether it must be solved again. `solution` is that of the balanced
// system.
Array doubts_about(const Array& solution, const Array& b, const Factors& factors,
                   const Array& scales_of_b) {
  const DType dtype = solution.dtype;
  Terms terms;
  terms.define("X", solution);
  terms.define("B", b);
  terms.define("Pivot", expand_dims(diagonals_of(factors.packed), -1));
  terms.define("Row", factors.balance.rows);
  terms.define("Column", matrix_transpose(factors.balance.columns));
  terms.define("Side", scales_of_b);
  terms.define("Normal", least_normal_of(dtype));
  terms.define("Modest", by_precision(dtype, scalar::k_modest<float>, scalar::k_modest<double>));
  terms.define("Scaled", factors.balance.is_scaled);
  terms.define("Peak", matrix_transpose(factors.balance.peaks));
  terms.define("Least", terms.folded(Reduction::min, k_down, "minimum(abs(Pivot), 1)"));
  // The reasons are an overflow; an underflow in scaling; and one in substitution that is then
  // magnified. Nothing would mend a column that was not finite to begin with.
  terms.define("Worst",
               terms.folded(Reduction::max, k_down,
                            "where(~isfinite(B), 2, where("
                            "  ~isfinite(X * (Column / Side))"
                            "  | (Column / Side < Normal)"
                            "  | ((Row < 1) & (B != 0) & (abs(B * Row) < Normal))"
                            "  | ((abs(X) * minimum(abs(Pivot), 1) < Normal)"
                            "     & (maximum(Column / Side, 1) * where(Scaled, 1, maximum(Peak, 1))"
                            "        > Modest * Least)),"
                            "  1, 0))"));
  terms.define("Finite", factors.is_finite);
  terms.define("Verdict", factors.verdicts);
  Array doubts = Array::empty(*solution.stream, DType::boolean,
                              shape_in(batch_of(solution).shape, {1, columns_of(solution)}));
  terms.store_in(doubts, "(Worst == 1) & Finite & (Verdict == 0)");
  return doubts;
}

Array identity_mask(Stream& stream, int64_t side) {
  Array identity = Array::empty(stream, DType::boolean, {side, side});
  store_identity(identity);
  return matrix_transpose(identity);
}

}  // namespace

void solve_large(MatrixOp op, const Array& a, const Array* b, const Array& x, const Array& faults) {
  const Dims batch = batch_of(x).shape;
  const int64_t side = rows_of(a);
  const Array solution = column_major(*x.stream, x.dtype, batch, side, columns_of(x));
  // One matrix takes all the right-hand sides at once.
  const bool is_shared = a.size() == side * side && solution.size() <= INT32_MAX;
  const Array members =
      is_shared ? reshape(a, {side, side}) : broadcast_to(a, shape_in(batch, {side, side}));
  const Array sides =
      is_shared ? matrix_transpose(reshape(matrix_transpose(solution), {-1, side})) : solution;
  const Factors factors = factor(op, members, x.dtype);

  const Array given = b != nullptr ? on_stream(*b, *x.stream) : identity_mask(*x.stream, side);
  store_scaled(given, factors.balance.rows, solution);
  const Array scales_of_b = column_scales(solution, x.dtype);
  store_scaled(solution, scales_of_b, solution);
  run_routine(Routine::getrs, {.a = &factors.packed, .b = &sides, .pivots = &factors.pivots});

  const Array doubts = doubts_about(solution, given, factors, scales_of_b);
  const Array scales_of_x = matrix_transpose(factors.balance.columns);
  Computation kept;
  const Value unit =
      kept.apply(Op::divide, kept.input(scales_of_x, "a"), kept.input(scales_of_b, "b"));
  const Value solved = scaled(kept, kept.input(solution, "b"), unit);
  const Value unsolved = kept.cast(kept.input(given, "b"), x.dtype);
  store(kept, kept.where(kept.input(doubts, "b"), unsolved, solved), solution);
  run_routine(Routine::mend, {.a = &factors.packed,
                              .b = &sides,
                              .c = &doubts,
                              .values = &factors.balance.scales,
                              .pivots = &factors.pivots});

  const Array verdicts = batch_of(factors.verdicts);
  binary(Op::greater, verdicts, Array::scalar(ScalarValue::of(false), true), &faults);
  Computation result;
  store_unless_at_fault(result, result.input(solution, "b"), verdicts, x);
}

}  // namespace weft::impl
