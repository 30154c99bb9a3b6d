// LU and Cholesky factors of small matrices, and solving with them.
#pragma once

#include "kernels/scalar/matrix_view.hpp"

namespace weft::impl::scalar {

// With partial pivoting, in place: U, and below it L without its unit diagonal. The rows of
// the views `beside` are swapped with those of `a`. Returns whether the number of swaps is odd.
template <class Team, class T, class... Views>
WEFT_HOST_DEVICE bool factor_lu(const Team& team, MatrixView<T> a, Views... beside) {
  bool is_odd = false;
  each(0, a.shorter_side(), [&](int k) {
    int best = k;
    RealOf<T> largest = rough_size(a(k, k));
    each(k + 1, a.rows, [&](int row) {
      const RealOf<T> size = rough_size(a(row, k));
      const bool is_better = size > largest || isnan(size);
      best = is_better ? row : best;
      largest = is_better ? size : largest;
    });
    is_odd ^= best != k;
    team.sync();
    swap_rows(team, a, k, best);
    (swap_rows(team, beside, k, best), ...);
    team.sync();

    const T pivot = largest == 0 ? cast<T>(1.0) : a(k, k);
    team.each_own(k + 1, a.rows, [&](int row) {
      const T factor = a(row, k) = divide(a(row, k), pivot);
      each(k + 1, a.columns, [&](int j) { a(row, j) = minus_product(a(row, j), factor, a(k, j)); });
    });
    team.sync();
  });
  return is_odd;
}

// These two solve for one column of `b`, in place.

template <class T>
WEFT_HOST_DEVICE void solve_unit_lower(MatrixView<T> a, MatrixView<T> b, int column) {
  each(1, a.rows, [&](int row) {
    T rest = b(row, column);
    each(0, row, [&](int j) { rest = minus_product(rest, a(row, j), b(j, column)); });
    b(row, column) = rest;
  });
}

template <class T>
WEFT_HOST_DEVICE void solve_upper(MatrixView<T> a, MatrixView<T> b, int column, bool is_unit) {
  each(0, a.rows, [&](int from_last) {
    const int row = a.rows - 1 - from_last;
    T rest = b(row, column);
    each(row + 1, a.rows, [&](int j) { rest = minus_product(rest, a(row, j), b(j, column)); });
    b(row, column) = is_unit ? rest : divide(rest, a(row, row));
  });
}

template <Float T>
struct Definiteness {
  bool is_definite;    // every pivot was positive
  T unit_determinant;  // of the matrix, if it were scaled to have ones on its diagonal
};

// From the lower triangle, in place.
template <class Team, class T>
WEFT_HOST_DEVICE Definiteness<RealOf<T>> factor_cholesky(const Team& team, MatrixView<T> a) {
  Definiteness<RealOf<T>> found{true, 1};
  each(0, a.rows, [&](int k) {
    RealOf<T> subtracted = 0;
    each(0, k, [&](int j) { subtracted += squared_length(a(k, j)); });
    const RealOf<T> pivot = real(a(k, k)) - subtracted;
    found.is_definite &= pivot > 0 && isfinite(pivot);
    found.unit_determinant *= pivot / real(a(k, k));
    const RealOf<T> root = sqrt(pivot);
    const RealOf<T> per_root = 1 / root;
    team.sync();
    team.each_own(k, a.rows, [&](int row) {
      T rest = a(row, k);
      each(0, k, [&](int j) { rest = minus_product(rest, a(row, j), conj(a(k, j))); });
      a(k, row) = T{};
      a(row, k) = row == k ? cast<T>(root) : times(rest, per_root);
    });
    team.sync();
  });
  return found;
}

}  // namespace weft::impl::scalar
