// Whether LU factors are those of a matrix that is singular to within their own rounding.
//
// A small pivot does not tell: it inherits errors from earlier steps, and scaling changes it. One
// step of inverse iteration from each side gives y and z, which are near the null vectors if there
// are any. The matrix is singular if y L U z is no larger than the error that rounding each term of
// that sum would make.
#pragma once

#include "kernels/scalar/matrix_view.hpp"

namespace weft::impl::scalar {

// How many epsilons of the terms' root sum of squares that error can reach. Measured on matrices
// that are exactly singular, it stops growing with the side.
WEFT_HOST_DEVICE double singular_epsilons(int64_t side) {
  return 1.25 + (sqrt(static_cast<double>(smaller<int64_t>(side, 25))) / 2);
}

// Whether a bound on the condition number is so far from 1 / epsilon that there is nothing to
// judge.
template <Float T>
WEFT_HOST_DEVICE bool is_well_conditioned(T condition, int side) {
  return condition < 1 / (16 * epsilon<T>()) / static_cast<T>(side * side);
}

// From 1 to 2, in no pattern that a null vector could cancel.
template <Float T>
WEFT_HOST_DEVICE T irregular_weight(int place) {
  uint32_t bits = static_cast<uint32_t>(place + 1) * 0x9e3779b9U;
  bits = (bits ^ (bits >> 15U)) * 0x85ebca6bU;
  return 1 + (static_cast<T>(bits >> 9U) * static_cast<T>(0x1p-23));
}

// Solves in place with the triangle whose elements are at(row, column).
template <bool IsLower, bool IsUnit, class Team, class T, class At>
WEFT_HOST_DEVICE void substitute(const Team& team, const At& at, T* vector, int side) {
  each(0, side, [&](int step) {
    const int k = IsLower ? step : side - 1 - step;
    team.sync();
    const T known = IsUnit ? vector[k] : divide(vector[k], at(k, k));
    team.sync();
    team.each_own(IsLower ? k : 0, IsLower ? side : k + 1, [&](int row) {
      vector[row] = row == k ? known : minus_product(vector[row], at(row, k), known);
    });
  });
  team.sync();
}

constexpr int k_singularity_room = 3;

// lu(row, column) gives U, and below it L without its unit diagonal. `room` has
// k_singularity_room rows of the matrix's length. Factors that are not finite are not singular.
template <class Team, class T, class Lu>
WEFT_HOST_DEVICE bool is_singular(const Team& team, const Lu& lu, MatrixView<T> room) {
  using Real = RealOf<T>;
  const int side = room.columns;
  T* const y = &room(0, 0);
  T* const z = &room(1, 0);
  T* const row_sizes = &room(2, 0);

  team.sync();
  team.each_own(0, side, [&](int k) {
    Real of_column = 0;
    Real of_row = 0;
    each(0, k + 1, [&](int i) { of_column = larger_size(of_column, rough_size(lu(i, k))); });
    each(k, side, [&](int j) { of_row = larger_size(of_row, rough_size(lu(k, j))); });
    y[k] = cast<T>(of_column);
    row_sizes[k] = cast<T>(of_row);
  });
  team.sync();
  Real peak = 0;
  bool has_zero_pivot = false;
  each(0, side, [&](int k) {
    peak = larger_size(peak, real(y[k]));
    has_zero_pivot |= lu(k, k) == T{};
  });
  if (!isfinite(peak) || has_zero_pivot) {
    return isfinite(peak);
  }

  // The starts follow the sizes of the columns and of the rows, and are scaled to stay in range.
  const Real unit = 1 / sqrt(peak);
  team.sync();
  team.each_own(0, side, [&](int k) { y[k] = times(y[k], unit * irregular_weight<Real>(k)); });
  const auto transposed = [&](int row, int column) { return lu(column, row); };
  substitute<true, false>(team, transposed, y, side);
  substitute<false, true>(team, transposed, y, side);

  // With these signs, nothing in y L U z cancels.
  Real product = 0;
  each(0, side, [&](int k) { product += rough_size(y[k]) * real(row_sizes[k]); });
  team.each_own(0, side, [&](int k) {
    const Real size = rough_size(y[k]);
    z[k] = times(size > 0 ? times(conj(y[k]), 1 / size) : cast<T>(1.0), real(row_sizes[k]) * unit);
  });
  substitute<true, true>(team, lu, z, side);
  substitute<false, false>(team, lu, z, side);

  team.each_own(0, side, [&](int k) {
    const Real size = real(row_sizes[k]);
    const Real left_unit = size / product;
    Real left = squared_length(times(y[k], left_unit));
    each(k + 1, side,
         [&](int i) { left += squared_length(times(plain_product(y[i], lu(i, k)), left_unit)); });
    const Real right_unit = 1 / (size * unit);
    Real right = 0;
    each(k, side,
         [&](int j) { right += squared_length(plain_product(times(lu(k, j), right_unit), z[j])); });
    row_sizes[k] = cast<T>(left * right);
  });
  team.sync();
  Real squares = 0;
  each(0, side, [&](int k) { squares += real(row_sizes[k]); });
  const Real share = static_cast<Real>(singular_epsilons(side)) * epsilon<Real>();
  return squares * share * share >= 1;
}

}  // namespace weft::impl::scalar
