#include "capi/ops/linalg/elimination.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/range_checks.hpp"
#include "capi/ops/linalg/balance.hpp"
#include "capi/ops/linalg/headroom.hpp"
#include "capi/ops/linalg/lapack.hpp"
#include "capi/ops/linalg/large_systems.hpp"
#include "capi/ops/linalg/singularity.hpp"
#include "capi/ops/linalg/small_batch.hpp"
#include "capi/ops/linalg/terms.hpp"

namespace weft::impl {
namespace {

using scalar::MatrixOp;

constexpr const char* k_singular =
    "{singular}solving met matrix {value} of a batch of {extent}, which is singular to within "
    "rounding; with a status array the others are still solved";
constexpr const char* k_indefinite =
    "{singular}Cholesky met matrix {value} of a batch of {extent}, which is not positive definite; "
    "with a status array the others are still factored";

Array along_last(Reduction reduction, Computation& computation, const Value& value) {
  const std::array axes{-1};
  return reduce(computation, value, {.reduction = reduction, .axes = axes, .dtype = {}}, nullptr);
}

// One result, in which a member that is at fault is NaN.
class Checked {
 public:
  Checked(DType dtype, const Dims& shape, const Dims& batch, const NamedArrays& inputs,
          const Array* status, const Array* into)
      : results_({{{true, into}, {status != nullptr, status}}},
                 {{{"into", dtype, shape}, {"status", DType::boolean, batch}}}, inputs),
        has_status_(status != nullptr),
        into_(into) {}

  [[nodiscard]] Stream& stream() const { return results_.stream(); }

  // Has fill(values, faults) write both, unless there are no values.
  template <class Fill>
  Array produce(const char* complaint, const Fill& fill) const {
    const Array values = results_.make(0);
    const Array faults = results_.make(1);
    if (values.size() == 0) {
      fill_with(ScalarValue::of(false), faults);
    } else {
      fill(values, faults);
    }
    if (!has_status_) {
      check_all_clear(faults, complaint, into_ != nullptr ? *into_ : values);
    }
    return *results_.deliver({values, faults})[0];
  }

 private:
  Results<2> results_;
  bool has_status_;
  const Array* into_;
};

// As getrf leaves them.
struct LuFactors {
  Array packed;
  Array pivots;
  Array scales;  // of the matrix's columns, before it was factored
};

// `packed` is a copy that column_major() made, and is not wider than tall.
LuFactors factor_large(const Array& packed) {
  const Array scales = pivot_scales(packed, packed.dtype);
  store_scaled(packed, scales, packed);
  return {packed, factor_in_place(packed), scales};
}

void solve_members(MatrixOp op, const Array& a, const Array* b, const Array& x,
                   const Array& faults) {
  const int64_t side = rows_of(a);
  if (SmallBatch small{*x.stream,
                       op,
                       x.dtype,
                       faults.shape,
                       {{side, side}, {side, columns_of(x)}, {scalar::k_singularity_room, side}}}) {
    if (b != nullptr) {
      small.reads(1, *b);
    }
    small.reads(0, a).writes(1, x).run(&faults);
  } else {
    solve_large(op, on_stream(a, *x.stream), b, x, faults);
  }
}

Array cholesky_as_lu(const Array& lower, const Places& places) {
  const Array roots = diagonals_of(lower);
  const Array of_columns = expand_dims(roots, -2);
  const Array of_rows = expand_dims(roots, -1);
  const Array turned = matrix_transpose(lower);
  Computation lu;
  const auto root = [&](const Array& spread) { return lu.apply(Op::real, lu.input(spread, "a")); };
  const Value below = lu.apply(Op::divide, lu.input(lower, "a"), root(of_columns));
  const Value above =
      lu.apply(Op::multiply, lu.apply(Op::conj, lu.input(turned, "a")), root(of_rows));
  Array packed = column_major(*lower.stream, lower.dtype, batch_of(lower).shape, rows_of(lower),
                              rows_of(lower));
  store(lu, lu.where(places.row_is(Op::greater, lu), below, above), packed);
  return packed;
}

void cholesky_large(const Array& a, const Array& factor, const Array& faults) {
  const Array packed = column_major_copy(a, factor.dtype);
  const Array info = run_routine(Routine::potrf, {.a = &packed});

  const Places places(*a.stream, rows_of(a), rows_of(a));
  binary(Op::logical_or, info, singularity_of(cholesky_as_lu(packed, places)), &faults);

  Computation computation;
  const Value is_above = places.row_is(Op::less, computation);
  store_unless_at_fault(
      computation,
      computation.where(is_above, Computation::number(false), computation.input(packed, "a")),
      faults, factor);
}

// As signed_pivots(). Before the pivots come three rows that undo their scales.
Array large_signed_pivots(const Array& a, DType dtype) {
  const Dims batch = batch_of(a).shape;
  const int64_t side = rows_of(a);
  const Array packed = column_major_copy(a, dtype);
  const Balance scales = balance(packed);
  const LuFactors factors = factor_large(packed);

  Terms terms;
  terms.define("Peak", scales.peaks);
  terms.define("Row", matrix_transpose(scales.rows));
  terms.define("Column", scales.columns);
  terms.define("Lift", factors.scales);
  terms.define("Swap", expand_dims(factors.pivots, -2));
  terms.define("Place", Places(*a.stream, side, side).columns());
  terms.define("Pivot", expand_dims(diagonals_of(packed), -2));
  constexpr std::array k_formulas{"1 / Row", "where(isnan(Peak), Peak, 1 / Column)", "1 / Lift",
                                  "where(Swap - 1 == Place, Pivot, -Pivot)"};
  constexpr int64_t k_rows = k_formulas.size();
  const Array rows = Array::empty(*a.stream, dtype, shape_in(batch, {k_rows, side}));
  for (int64_t row = 0; row < k_rows; ++row) {
    terms.store_in(narrow(rows, rows.rank() - 2, row, 1), k_formulas[row]);
  }
  return reshape(rows, shape_in(batch, {k_rows * side}));
}

// Numbers whose product is the determinant, along the last axis.
Array signed_pivots(const Array& a, DType dtype) {
  const Dims batch = batch_of(a).shape;
  const int64_t side = rows_of(a);
  Array pivots = Array::empty(*a.stream, dtype, shape_in(batch, {2 * side}));
  if (pivots.size() == 0) {
    return pivots;
  }
  if (SmallBatch small{*a.stream, MatrixOp::pivots, dtype, batch, {{side, side}, {2, side}}}) {
    small.reads(0, a).writes(1, reshape(pivots, shape_in(batch, {2, side}))).run();
    return pivots;
  }
  return large_signed_pivots(a, dtype);
}

// The packed factors of a wide matrix, from those of its leading square. Given all of it,
// OpenBLAS's threads would overrun their buffers.
Array with_later_columns(const Array& a, const LuFactors& leading) {
  const int64_t rows = rows_of(a);
  const DType dtype = leading.packed.dtype;
  const Dims batch = batch_of(a).shape;
  Array packed = column_major(*a.stream, dtype, batch, rows, columns_of(a));
  const Array lower = column_major(*a.stream, dtype, batch, rows, rows);
  const Array later = columns_from(packed, rows);
  const Array scales = column_scales(columns_from(a, rows), dtype);
  assign(leading.packed, corner_of(packed, rows, rows));
  store_triangle(leading.packed, Triangle::lower, true, lower);
  store_scaled(columns_from(a, rows), scales, later);
  run_routine(Routine::getrs, {.a = &lower, .b = &later, .pivots = &leading.pivots});
  store_unscaled(later, scales, later);
  return packed;
}

// The packed factors, and the rows of `a` that they are of, in any dtype.
std::pair<Array, Array> packed_lu(const Array& a, DType dtype) {
  Stream& stream = *a.stream;
  const Dims batch = batch_of(a).shape;
  const int64_t rows = rows_of(a);
  if (SmallBatch small{stream,
                       MatrixOp::lu,
                       dtype,
                       batch,
                       {{rows, columns_of(a)}, {1, rows}, {1, columns_of(a)}}};
      small && a.size() > 0) {
    const Array packed = Array::empty(stream, dtype, a.shape);
    const Array order = Array::empty(stream, dtype, shape_in(batch, {rows}));
    small.reads(0, a).writes(0, packed).writes(1, expand_dims(order, -2)).run();
    return {packed, order};
  }
  const Array order = column_major(stream, DType::float64, batch, rows, 1);
  const Places places(stream, 0, rows);
  assign(places.columns(), index(order, -1, 0));
  if (a.size() == 0) {
    return {a, index(order, -1, 0)};
  }
  const Array leading = corner_of(a, rows, std::min(rows, columns_of(a)));
  const LuFactors factors = factor_large(column_major_copy(leading, dtype));
  run_routine(Routine::laswp, {.b = &order, .pivots = &factors.pivots},
              factors.pivots.shape.back());
  unscale_upper(factors.packed, factors.scales);
  return {columns_of(a) > rows ? with_later_columns(a, factors) : factors.packed,
          index(order, -1, 0)};
}

}  // namespace

Array solve(const Array& a, const Array& b, SolveRequest request, const Array* status,
            const Array* into) {
  check_square(a, "a");
  const bool is_vector = b.rank() == 1;
  Array sides = right_hand_sides(a, b);
  const Dims batch = joint_batch(a, sides, a, b);
  const Checked result(
      computed_for(promote(a.dtype, b.dtype)),
      is_vector ? shape_in(batch, {rows_of(a)}) : shape_in(batch, {rows_of(a), columns_of(b)}),
      batch, {{&a, "a"}, {&b, "b"}}, status, into);
  return result.produce(k_singular, [&](Array x, const Array& faults) {
    x = is_vector ? expand_dims(x, -1) : x;
    Array matrices = a;
    if (request.triangle == Triangle::lower) {
      // With the unknowns in the opposite order, it is an upper one.
      matrices = flip(flip(a, a.rank() - 1), a.rank() - 2);
      sides = flip(sides, sides.rank() - 2);
      x = flip(x, x.rank() - 2);
    }
    const MatrixOp of_triangle =
        request.has_unit_diagonal ? MatrixOp::solve_unit_upper : MatrixOp::solve_upper;
    solve_members(request.triangle ? of_triangle : MatrixOp::solve, matrices, &sides, x, faults);
  });
}

Array inverse(const Array& a, const Array* status, const Array* into) {
  check_square(a, "a");
  const Checked result(computed_for(a.dtype), a.shape, batch_of(a).shape, {{&a, "a"}}, status,
                       into);
  return result.produce(k_singular, [&](const Array& x, const Array& faults) {
    solve_members(MatrixOp::inverse, a, nullptr, x, faults);
  });
}

Array cholesky(const Array& a, Triangle triangle, const Array* status, const Array* into) {
  check_square(a, "a");
  const Checked result(computed_for(a.dtype), a.shape, batch_of(a).shape, {{&a, "a"}}, status,
                       into);
  return result.produce(k_indefinite, [&](const Array& factor, const Array& faults) {
    // The upper factor is the transpose of the transpose's lower one.
    const auto as_lower = [&](const Array& x) {
      return triangle == Triangle::lower ? x : matrix_transpose(x);
    };
    if (SmallBatch small{result.stream(),
                         MatrixOp::cholesky,
                         factor.dtype,
                         faults.shape,
                         {{rows_of(a), rows_of(a)}, {scalar::k_singularity_room, rows_of(a)}}}) {
      small.reads(0, as_lower(a)).writes(0, as_lower(factor)).run(&faults);
    } else {
      cholesky_large(as_lower(on_stream(a, result.stream())), as_lower(factor), faults);
    }
  });
}

Made<3> determinant(const Array& a, const Wanted<3>& wanted) {
  check_square(a, "a");
  const DType dtype = computed_for(a.dtype);
  const Dims batch = batch_of(a).shape;
  const Results<3> results(wanted,
                           {{{"determinant", dtype, batch},
                             {"sign", dtype, batch},
                             {"log_abs", part_dtype(dtype), batch}}},
                           {{&a, "a"}});
  const Array pivots = signed_pivots(on_stream(a, results.stream()), dtype);
  const auto of_pivots = [&](size_t number, Reduction reduction, std::initializer_list<Op> ops) {
    if (!wanted[number].wanted) {
      return Array();
    }
    Computation computation;
    Value value = computation.input(pivots, "a");
    for (const Op op : ops) {
      value = computation.apply(op, value);
    }
    return along_last(reduction, computation, value);
  };
  return results.deliver({of_pivots(0, Reduction::prod, {}),
                          of_pivots(1, Reduction::prod, {Op::sign}),
                          of_pivots(2, Reduction::sum, {Op::abs, Op::log})});
}

Made<3> lu(const Array& a, const Wanted<3>& wanted) {
  check_matrices(a, "a");
  const DType dtype = computed_for(a.dtype);
  const Dims batch = batch_of(a).shape;
  const int64_t inner = std::min(rows_of(a), columns_of(a));
  check_holds(wanted[0].into, rows_of(a) - 1, "position", "permutation");
  const Results<3> results(wanted,
                           {{{"permutation", DType::int64, shape_in(batch, {rows_of(a)})},
                             {"lower", dtype, shape_in(batch, {rows_of(a), inner})},
                             {"upper", dtype, shape_in(batch, {inner, columns_of(a)})}}},
                           {{&a, "a"}});
  const auto [packed, order] = packed_lu(on_stream(a, results.stream()), dtype);
  std::array<Array, 3> values{order};
  for (const size_t number : {1, 2}) {
    if (wanted[number].wanted) {
      const Array& factor = values[number] = results.make(number);
      store_triangle(corner_of(packed, rows_of(factor), columns_of(factor)),
                     number == 1 ? Triangle::lower : Triangle::upper, number == 1, factor);
    }
  }
  return results.deliver(values);
}

}  // namespace weft::impl
