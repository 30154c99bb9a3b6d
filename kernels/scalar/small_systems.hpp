// Solutions, inverses, determinants and Cholesky factors of one small matrix.
//
// Each is tried in plain arithmetic, which tells when it may have left the range. The caller then
// loads the member again, for the function that ends in `_carefully`.
#pragma once

#include "kernels/scalar/elimination.hpp"
#include "kernels/scalar/singularity.hpp"
#include "kernels/scalar/wide_substitution.hpp"

namespace weft::impl::scalar {

enum class Outcome : uint8_t {
  done,
  at_fault,  // singular or indefinite
  factors_out_of_range,
  solution_out_of_range,
};

WEFT_HOST_DEVICE bool needs_care(Outcome outcome) {
  return outcome > Outcome::at_fault;
}

template <class Team, class T>
WEFT_HOST_DEVICE Outcome give_nan(const Team& team, MatrixView<T> result, Outcome outcome) {
  fill(team, result, [](int, int) { return quiet_nan<T>(); });
  return outcome;
}

template <class Team, class T>
WEFT_HOST_DEVICE void fill_identity(const Team& team, MatrixView<T> matrix) {
  fill(team, matrix, [](int row, int column) { return cast<T>(row == column ? 1.0 : 0.0); });
}

// Calls solve(column) for each column of `b`. Returns whether all stayed in range.
template <class Team, class T, class Solve>
WEFT_HOST_DEVICE bool solve_in_range(const Team& team, MatrixView<T> b, const Solve& solve) {
  team.each_own(0, b.columns, [&](int column) {
    bool may_underflow = false;
    each(0, b.rows, [&](int row) {
      const RealOf<T> size = rough_size(b(row, column));
      may_underflow |= size > 0 && size < 1 / k_modest<RealOf<T>>;
    });
    solve(column);
    b(0, column) = may_underflow ? quiet_nan<T>() : b(0, column);
  });
  team.sync();
  // The first unknown is found last, so any overflow reaches it.
  bool is_in_range = true;
  each(0, b.columns, [&](int column) { is_in_range &= isfinite(b(0, column)); });
  team.sync();
  return is_in_range;
}

// In these, `room` has k_singularity_room rows.

template <class Team, class T>
WEFT_HOST_DEVICE Outcome solve_triangle(const Team& team, MatrixView<T> a, MatrixView<T> b,
                                        MatrixView<T> room, bool is_unit) {
  const auto sizes = sizes_of_upper(team, a, is_unit, room.data);
  if (sizes.least_pivot == 0) {
    return give_nan(team, b, Outcome::at_fault);
  }
  const bool is_in_range =
      solve_in_range(team, b, [&](int column) { solve_upper(a, b, column, is_unit); });
  return (is_in_range && sizes.are_modest()) || !isfinite(sizes.peak)
             ? Outcome::done
             : Outcome::solution_out_of_range;
}

template <class Team, class T>
WEFT_HOST_DEVICE Outcome solve_triangle_carefully(const Team& team, MatrixView<T> a,
                                                  MatrixView<T> b, MatrixView<T> room,
                                                  bool is_unit) {
  each(0, b.columns, [&](int column) {
    const WideColumn<Team, T> x(team, b, column, room.data);
    x.solve_upper(a, is_unit);
    x.finish();
  });
  return Outcome::done;
}

// With `IsInverse`, `b` is only written.
template <bool IsInverse, class Team, class T>
WEFT_HOST_DEVICE Outcome solve_general(const Team& team, MatrixView<T> a, MatrixView<T> b,
                                       MatrixView<T> room) {
  using Real = RealOf<T>;
  if constexpr (IsInverse) {
    fill_identity(team, b);
  }
  factor_lu(team, a, b);
  const TriangleSizes<Real> sizes = sizes_of_upper(team, a, false, room.data);
  if (!sizes.are_modest()) {
    return Outcome::factors_out_of_range;
  }
  const auto solve = [&](int column) {
    solve_unit_lower(a, b, column);
    solve_upper(a, b, column, false);
  };
  bool is_in_range = false;
  if constexpr (IsInverse) {
    team.each_own(0, b.columns, solve);
    const Real peak = largest_of(team, b.columns, room.data, [&](int column) {
      Real sum = 0;
      each(0, b.rows, [&](int row) { sum += rough_size(b(row, column)); });
      return sum;
    });
    if (is_well_conditioned(sizes.peak * peak, a.rows)) {
      return Outcome::done;
    }
    is_in_range = isfinite(peak);
  } else {
    is_in_range = solve_in_range(team, b, solve);
  }
  if (is_singular(team, a, room)) {
    return give_nan(team, b, Outcome::at_fault);
  }
  return is_in_range ? Outcome::done : Outcome::solution_out_of_range;
}

// Factors that were in range are made again as they were, so that the verdict on a member does not
// depend on its right-hand sides.
template <bool IsInverse, class Team, class T>
WEFT_HOST_DEVICE Outcome solve_general_carefully(const Team& team, MatrixView<T> a, MatrixView<T> b,
                                                 MatrixView<T> room, Outcome plain) {
  if constexpr (IsInverse) {
    fill_identity(team, b);
  }
  const Balance<T> scales{&room(1, 0), &room(2, 0)};
  if (plain == Outcome::factors_out_of_range) {
    balance(team, a, scales);
  } else {
    fill(team, room, [](int, int) { return cast<T>(1.0); });
  }
  factor_lu(team, a, b, MatrixView<T>{scales.rows, a.rows, 1, 1, 1});
  const auto sizes = sizes_of_upper(team, a, false, room.data);
  if (!isfinite(sizes.peak)) {
    return give_nan(team, b, Outcome::done);
  }
  if (sizes.least_pivot == 0) {
    return give_nan(team, b, Outcome::at_fault);
  }
  each(0, b.columns, [&](int column) {
    const WideColumn<Team, T> x(team, b, column, room.data);
    x.scale(scales.rows);
    x.solve_unit_lower(a);
    x.solve_upper(a, false);
    x.scale(scales.columns);
    x.finish();
  });
  return is_singular(team, a, room) ? give_nan(team, b, Outcome::at_fault) : Outcome::done;
}

// These two fill the two rows of `terms` with numbers whose product is the determinant.

template <class Team, class T>
WEFT_HOST_DEVICE Outcome find_pivots(const Team& team, MatrixView<T> a, MatrixView<T> terms) {
  const bool is_odd = factor_lu(team, a);
  if (!sizes_of_upper(team, a, false, terms.data).are_modest()) {
    return Outcome::factors_out_of_range;
  }
  team.each_own(0, a.rows, [&](int k) {
    terms(0, k) = cast<T>(1.0);
    terms(1, k) = k == 0 && is_odd ? negative(a(k, k)) : a(k, k);
  });
  return Outcome::done;
}

template <class Team, class T>
WEFT_HOST_DEVICE Outcome find_pivots_carefully(const Team& team, MatrixView<T> a,
                                               MatrixView<T> terms) {
  using Real = RealOf<T>;
  const Balance<T> scales{&terms(0, 0), &terms(1, 0)};
  balance(team, a, scales);
  const bool is_odd = factor_lu(team, a);
  int exponent = 0;
  each(0, a.rows, [&](int k) {
    exponent += static_cast<int>(scaled(a(k, k)).exponent) - exponent_of(real(scales.rows[k])) -
                exponent_of(real(scales.columns[k]));
  });
  // A pivot may be out of range, so all the terms share the determinant's exponent evenly.
  fill(team, terms, [&](int row, int k) {
    const int place = (2 * k) + row;
    const int share = (exponent * (place + 1) / (2 * a.rows)) - (exponent * place / (2 * a.rows));
    const T mantissa = row == 0 ? cast<T>(1.0) : scaled(a(k, k)).mantissa;
    return times(place == 1 && is_odd ? negative(mantissa) : mantissa,
                 times_power_of_two(Real(1), share));
  });
  return Outcome::done;
}

template <class Team, class T>
WEFT_HOST_DEVICE Outcome find_cholesky(const Team& team, MatrixView<T> a, MatrixView<T> room) {
  const Definiteness<RealOf<T>> found = factor_cholesky(team, a);
  if (!found.is_definite) {
    return give_nan(team, a, Outcome::at_fault);
  }
  // With a unit diagonal, the least eigenvalue is more than a third of the determinant.
  if (is_well_conditioned(3 / found.unit_determinant, a.rows)) {
    return Outcome::done;
  }
  // While it is judged, the L of its LU factors lies transposed in the upper triangle.
  team.each_own(0, a.rows, [&](int k) {
    const RealOf<T> per_root = 1 / real(a(k, k));
    each(k + 1, a.rows, [&](int row) { a(k, row) = times(a(row, k), per_root); });
  });
  const auto as_lu = [&](int row, int column) {
    return row > column ? a(column, row) : times(conj(a(column, row)), real(a(row, row)));
  };
  if (is_singular(team, as_lu, room)) {
    return give_nan(team, a, Outcome::at_fault);
  }
  fill(team, a, [&](int row, int column) { return row < column ? T{} : a(row, column); });
  return Outcome::done;
}

}  // namespace weft::impl::scalar
