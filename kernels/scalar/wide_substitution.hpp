// Solving with triangular factors, with each unknown's exponent carried apart. Nothing on the way
// can leave the range. It is many times slower than plain substitution.
#pragma once

#include "kernels/scalar/balance.hpp"

namespace weft::impl::scalar {

// A right-hand side on its way to being the solution, in place. A team works on it together.
template <class Team, class T>
class WideColumn {
 public:
  // `room` has an element for each row.
  WEFT_HOST_DEVICE WideColumn(const Team& team, MatrixView<T> matrix, int column, T* room)
      : team_(team), matrix_(matrix), column_(column), exponents_(room) {
    update_each([&](int row) { return scaled(matrix_(row, column_)); });
  }

  // By powers of two.
  WEFT_HOST_DEVICE void scale(const T* scales) const {
    update_each([&](int row) {
      return Wide{at(row).mantissa, at(row).exponent + exponent_of(real(scales[row]))};
    });
  }

  // As LAPACK's pivots say, which count from 1.
  WEFT_HOST_DEVICE void swap_rows(const int32_t* pivots) const {
    team_.each_own(0, 1, [&](int) {
      each(0, matrix_.rows, [&](int row) {
        const Wide own = at(row);
        set(row, at(pivots[row] - 1));
        set(pivots[row] - 1, own);
      });
    });
    team_.sync();
  }

  WEFT_HOST_DEVICE void solve_unit_lower(MatrixView<T> a) const {
    each(0, a.rows, [&](int k) { eliminate(a, k, k + 1, a.rows); });
  }

  WEFT_HOST_DEVICE void solve_upper(MatrixView<T> a, bool is_unit) const {
    for (int k = a.rows - 1; k >= 0; --k) {
      if (!is_unit) {
        team_.each_own(k, k + 1, [&](int) {
          const Wide pivot = scaled(a(k, k));
          set(k, scaled(divide(at(k).mantissa, pivot.mantissa), at(k).exponent - pivot.exponent));
        });
        team_.sync();
      }
      eliminate(a, k, 0, k);
    }
  }

  // Leaves the nearest plain numbers in the column.
  WEFT_HOST_DEVICE void finish() const {
    team_.each_own(0, matrix_.rows, [&](int row) { matrix_(row, column_) = unscaled(at(row)); });
    team_.sync();
  }

 private:
  using Wide = decltype(scaled(T()));

  [[nodiscard]] WEFT_HOST_DEVICE Wide at(int row) const {
    return {matrix_(row, column_), static_cast<int64_t>(real(exponents_[row]))};
  }

  WEFT_HOST_DEVICE void set(int row, Wide value) const {
    matrix_(row, column_) = value.mantissa;
    exponents_[row] = cast<T>(static_cast<RealOf<T>>(value.exponent));
  }

  template <class ValueAt>
  WEFT_HOST_DEVICE void update_each(const ValueAt& value_at) const {
    team_.each_own(0, matrix_.rows, [&](int row) { set(row, value_at(row)); });
    team_.sync();
  }

  // Takes unknown `k` out of the rows from `first` up to `last`.
  WEFT_HOST_DEVICE void eliminate(MatrixView<T> a, int k, int first, int last) const {
    const Wide known = at(k);
    if (!(known.mantissa == T{})) {
      team_.each_own(first, last, [&](int row) {
        set(row, add(at(row), multiply(scaled(negative(a(row, k))), known)));
      });
    }
    team_.sync();
  }

  Team team_;
  MatrixView<T> matrix_;
  int column_;
  T* exponents_;
};

}  // namespace weft::impl::scalar
