#include "capi/ops/linalg/orthogonal.hpp"

#include <cmath>

#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/linalg/headroom.hpp"
#include "capi/ops/linalg/lapack.hpp"
#include "capi/ops/linalg/matmul.hpp"
#include "capi/ops/linalg/qr.hpp"
#include "capi/ops/linalg/small_batch.hpp"
#include "capi/ops/linalg/terms.hpp"

namespace weft::impl {
namespace {

using scalar::MatrixOp;

// Large matrices on their way through syevd or gesvd, which may print, loop or overflow unless
// their elements are finite and of modest size.
class Tamed {
 public:
  // `matrices` is column-major, and is changed.
  explicit Tamed(const Array& matrices) {
    Computation sizes;
    const Value size = sizes.rough_size(sizes.input(matrices, "a"));
    const std::array axes{-2, -1};
    const Array peaks =
        reduce(sizes, size, {.reduction = Reduction::max, .axes = axes, .dtype = {}}, nullptr);

    // A division rounds, so it is only done where it is needed.
    Computation unit;
    const Value peak = unit.input(peaks, "a");
    const Value is_modest = unit.apply(Op::less, unit.apply(Op::abs, unit.apply(Op::log2, peak)),
                                       Computation::number(30.0));
    const Value stays = unit.apply(Op::logical_or, is_modest, unit.apply(Op::logical_not, peak));
    const Value divisor_of_finite = unit.where(stays, Computation::number(1.0), peak);
    units_ = evaluate(
        unit, unit.where(unit.apply(Op::isinf, peak), nan_of(peaks.dtype), divisor_of_finite),
        nullptr);

    const Array beside = beside_matrices(units_);
    Computation scaled;
    const Value divisor = scaled.input(beside, "a");
    store(scaled,
          scaled.where(scaled.apply(Op::isfinite, divisor),
                       scaled.apply(Op::divide, scaled.input(matrices, "a"), divisor),
                       Computation::number(false)),
          matrices);
  }

  // A member that did not converge is NaN too.
  void note(const Array& info) {
    Computation computation;
    const Value unit = computation.input(units_, "a");
    const Value has_failed = computation.input(info, "a");
    store(computation, computation.where(has_failed, nan_of(units_.dtype), unit), units_);
  }

  [[nodiscard]] Array values(const Array& scaled) const {
    return binary(Op::multiply, scaled, expand_dims(units_, -1), nullptr);
  }

  void store_vectors(const Array& vectors, const Array& into) const {
    const Array beside = beside_matrices(units_);
    Computation computation;
    const Value has_failed = computation.apply(Op::isnan, computation.input(beside, "a"));
    store(computation,
          computation.where(has_failed, nan_of(into.dtype), computation.input(vectors, "a")), into);
  }

 private:
  Array units_;  // what each member was divided by
};

// Of the lower triangle. The vectors may be empty. The values may be complex, with no imaginary
// part.
Array eigenvalues_of(const Array& a, const Array& vectors) {
  Stream& stream = *a.stream;
  const Dims batch = batch_of(a).shape;
  const int64_t side = rows_of(a);
  const DType dtype = vectors.dtype;
  if (SmallBatch small{stream,
                       MatrixOp::eigh,
                       dtype,
                       batch,
                       {{side, side}, {1, side}, {rows_of(vectors), side}}}) {
    Array values = Array::empty(stream, dtype, shape_in(batch, {side}));
    small.reads(0, a).writes(1, expand_dims(values, -2)).writes(2, vectors).run();
    return values;
  }
  check_spectral(a);
  const Array matrices = column_major(stream, dtype, batch, side, side);
  store_triangle(a, Triangle::lower, false, matrices);
  Tamed tamed(matrices);
  const Array values = Array::empty(stream, part_dtype(dtype), shape_in(batch, {side}));
  tamed.note(run_routine(Routine::syevd, {.a = &matrices, .values = &values}, rows_of(vectors)));
  tamed.store_vectors(corner_of(matrices, rows_of(vectors), side), vectors);
  return tamed.values(values);
}

// Likewise, of matrices that are not wider than tall. Both sets of vectors are empty, or neither.
Array singular_values_of(const Array& a, const Array& u, const Array& vh) {
  Stream& stream = *a.stream;
  const Dims batch = batch_of(a).shape;
  const int64_t rows = rows_of(a);
  const int64_t side = columns_of(a);
  const int64_t kept = u.size() > 0 ? columns_of(u) : 0;
  const int64_t right_side = kept > 0 ? side : 0;
  if (SmallBatch small{
          stream,
          MatrixOp::svd,
          u.dtype,
          batch,
          {{rows, side}, {1, side}, {rows, kept}, {right_side, side}, {1, right_side}}}) {
    Array values = Array::empty(stream, u.dtype, shape_in(batch, {side}));
    small.reads(0, a)
        .writes(1, expand_dims(values, -2))
        .writes(2, u)
        .writes(3, matrix_transpose(vh))
        .run();
    return values;
  }
  check_spectral(a);
  const Array matrices = column_major_copy(a, u.dtype);
  Tamed tamed(matrices);
  if (rows > std::min(2 * side, k_longest_spectral_side)) {
    // A tall matrix has the singular values of its R, which is square.
    const Array q = Array::empty(stream, u.dtype, shape_in(batch, {rows, kept}));
    const Array r = Array::empty(stream, u.dtype, shape_in(batch, {side, side}));
    const Array u_of_r = Array::empty(stream, u.dtype, shape_in(batch, {side, right_side}));
    write_qr(matrices, q, r);
    const Array values = singular_values_of(r, u_of_r, vh);
    if (kept > 0) {
      const Array first_columns = corner_of(q, rows, side);
      assign(matmul(first_columns, u_of_r, u.dtype, nullptr), first_columns);
      tamed.store_vectors(q, u);
      tamed.store_vectors(vh, vh);
    }
    return tamed.values(values);
  }
  const Array left = column_major(stream, u.dtype, batch, rows, std::max<int64_t>(kept, 1));
  const Array right = column_major(stream, u.dtype, batch, side, std::max<int64_t>(right_side, 1));
  const Array values = Array::empty(stream, part_dtype(u.dtype), shape_in(batch, {side}));
  tamed.note(run_routine(Routine::gesvd,
                         {.a = &matrices, .b = &left, .c = &right, .values = &values}, kept));
  if (kept > 0) {
    tamed.store_vectors(left, u);
    tamed.store_vectors(right, vh);
  }
  return tamed.values(values);
}

// NumPy's, which works in float64. In float32 it would pass 1 at 2^23 rows, while rounding errors
// grow only as the root of their number.
double usual_cutoff(DType dtype, int64_t longer_side) {
  const auto side = static_cast<double>(longer_side);
  const bool is_narrow = part_dtype(dtype) == DType::float32;
  return epsilon_of(dtype) * (is_narrow ? std::min(side, 32 + std::sqrt(side)) : side);
}

}  // namespace

Made<2> qr(const Array& a, bool is_complete, const Wanted<2>& wanted) {
  check_matrices(a, "a");
  const DType dtype = computed_for(a.dtype);
  const Dims batch = batch_of(a).shape;
  const int64_t inner = is_complete ? rows_of(a) : std::min(rows_of(a), columns_of(a));
  const Results<2> results(wanted,
                           {{{"q", dtype, shape_in(batch, {rows_of(a), inner})},
                             {"r", dtype, shape_in(batch, {inner, columns_of(a)})}}},
                           {{&a, "a"}});
  Stream& stream = results.stream();
  const Array q =
      Array::empty(stream, dtype, shape_in(batch, {rows_of(a), wanted[0].wanted ? inner : 0}));
  const Array r =
      Array::empty(stream, dtype, shape_in(batch, {wanted[1].wanted ? inner : 0, columns_of(a)}));
  if (a.size() > 0) {
    write_qr(on_stream(a, stream), q, r);
  } else {
    store_identity(q);
  }
  return results.deliver({q, r});
}

Made<2> eigh(const Array& a, Triangle triangle, const Wanted<2>& wanted) {
  check_square(a, "a");
  const DType dtype = computed_for(a.dtype);
  const Dims batch = batch_of(a).shape;
  const int64_t side = rows_of(a);
  const Results<2> results(
      wanted,
      {{{"values", part_dtype(dtype), shape_in(batch, {side})}, {"vectors", dtype, a.shape}}},
      {{&a, "a"}});
  const Array own = on_stream(a, results.stream());
  const Array vectors =
      Array::empty(results.stream(), dtype, shape_in(batch, {wanted[1].wanted ? side : 0, side}));
  const Array values =
      a.size() == 0
          ? results.make(0)
          : eigenvalues_of(triangle == Triangle::lower ? own : conjugate_transpose(own), vectors);
  return results.deliver({values, vectors});
}

Made<3> svd(const Array& a, bool is_complete, const Wanted<3>& wanted) {
  check_matrices(a, "a");
  const DType dtype = computed_for(a.dtype);
  const Dims batch = batch_of(a).shape;
  const int64_t inner = std::min(rows_of(a), columns_of(a));
  const auto vector_shapes = [&](bool are_complete) {
    return std::pair(shape_in(batch, {rows_of(a), are_complete ? rows_of(a) : inner}),
                     shape_in(batch, {are_complete ? columns_of(a) : inner, columns_of(a)}));
  };
  const auto [u_shape, vh_shape] = vector_shapes(is_complete);
  const Results<3> results(wanted,
                           {{{"u", dtype, u_shape},
                             {"values", part_dtype(dtype), shape_in(batch, {inner})},
                             {"vh", dtype, vh_shape}}},
                           {{&a, "a"}});
  Stream& stream = results.stream();
  // They are found together, but one that nobody wants need not be complete.
  const bool has_vectors = wanted[0].wanted || wanted[2].wanted;
  const Dims none{0, 0};
  const Array u = Array::empty(
      stream, dtype, has_vectors ? vector_shapes(is_complete && wanted[0].wanted).first : none);
  const Array vh = Array::empty(
      stream, dtype, has_vectors ? vector_shapes(is_complete && wanted[2].wanted).second : none);
  if (a.size() == 0) {
    store_identity(u);
    store_identity(vh);
    return results.deliver({u, results.make(1), vh});
  }
  const Array own = on_stream(a, stream);
  const Array values =
      rows_of(a) >= columns_of(a)
          ? singular_values_of(own, u, vh)
          : singular_values_of(matrix_transpose(own), matrix_transpose(vh), matrix_transpose(u));
  return results.deliver({u, values, vh});
}

Made<3> least_squares(const Array& a, const Array& b, double cutoff, const Wanted<3>& wanted) {
  check_matrices(a, "a");
  const bool is_vector = b.rank() == 1;
  const Array sides = right_hand_sides(a, b);
  if (std::isnan(cutoff)) {
    refuse("cutoff is NaN; it must be a number");
  }
  const DType dtype = computed_for(promote(a.dtype, b.dtype));
  const Dims own_batch = batch_of(a).shape;
  const Dims batch = joint_batch(a, sides, a, b);
  const int64_t inner = std::min(rows_of(a), columns_of(a));
  check_element_count(rows_of(a), columns_of(a));
  check_holds(wanted[1].into, inner, "count", "rank");
  const Results<3> results(wanted,
                           {{{"solution", dtype,
                              is_vector ? shape_in(batch, {columns_of(a)})
                                        : shape_in(batch, {columns_of(a), columns_of(b)})},
                             {"rank", DType::int64, own_batch},
                             {"singular_values", part_dtype(dtype), shape_in(own_batch, {inner})}}},
                           {{&a, "a"}, {&b, "b"}});

  const Array own = on_stream(a, results.stream());
  const auto with_headroom = [&](const Array& x, const Array& scales) {
    Array copy = Array::empty(results.stream(), dtype, x.shape);
    store_scaled(x, scales, copy);
    return copy;
  };
  const Array scale_of_a = matrix_scales(own, dtype);
  const Array scales_of_b = column_scales(sides, dtype);
  const auto [u, values, vh] = svd(with_headroom(own, scale_of_a), false, {});
  const double share =
      cutoff >= 0 ? cutoff : usual_cutoff(dtype, std::max(rows_of(a), columns_of(a)));
  const Array largest = narrow(*values, values->rank() - 1, 0, std::min<int64_t>(inner, 1));
  const Array counts = binary(
      Op::greater, *values,
      binary(Op::multiply, largest, Array::scalar(ScalarValue::of(share), true), nullptr), nullptr);
  Computation counting;
  const std::array last{-1};
  const Array rank =
      reduce(counting, counting.input(counts, "a"),
             {.reduction = Reduction::count_nonzero, .axes = last, .dtype = {}}, nullptr);

  const Array along =
      matmul(conjugate_transpose(*u), with_headroom(sides, scales_of_b), dtype, nullptr);
  Terms terms;
  terms.define("Along", along);
  terms.define("Counts", expand_dims(counts, -1));
  terms.define("Value", expand_dims(*values, -1));
  // The weights have the solution's length, which may overflow though no element of it does.
  terms.define("Limit", by_precision(dtype, scalar::Headroom<float>::k_near_overflow,
                                     scalar::Headroom<double>::k_near_overflow));
  terms.define("Long",
               terms.folded(Reduction::any, k_down, "Counts & (abs(Along) / Value >= Limit)"));
  terms.define("Unit", scalar::Headroom<double>::k_unit);
  const Array weights =
      terms.evaluated("where(Counts, where(Long, Along / Unit / Unit, Along) / Value, 0)");
  const Array solution = matmul(conjugate_transpose(*vh), weights, dtype, nullptr);
  terms.define("Scale", binary(Op::divide, scale_of_a, scales_of_b, nullptr));
  store_scaled(solution, terms.evaluated("where(Long, Scale * Unit * Unit, Scale)"), solution);
  return results.deliver({is_vector ? index(solution, -1, 0) : solution, rank,
                          binary(Op::divide, *values, index(scale_of_a, -1, 0), nullptr)});
}

}  // namespace weft::impl
