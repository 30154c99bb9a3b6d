// Scaling the columns and rows of a matrix by powers of two, so that elimination stays in range.
//
// No element loses a digit. The scales of columns change no pivot, but those of rows do, so only
// matrices that need it are balanced.
#pragma once

#include "kernels/scalar/matrix_view.hpp"

namespace weft::impl::scalar {

// Sizes within this factor of 1 have products and quotients that are normal numbers, and what
// underflows stays negligible when it is magnified by no more.
template <Float T>
inline constexpr T k_modest = T(sizeof(T) == 4 ? 0x1p60 : 0x1p200);

// The largest of size_of(0) to size_of(count - 1), or NaN if one is. `room` holds as many elements.
template <class Team, class T, class SizeOf>
WEFT_HOST_DEVICE RealOf<T> largest_of(const Team& team, int count, T* room, const SizeOf& size_of) {
  team.sync();
  team.each_own(0, count, [&](int k) { room[k] = cast<T>(size_of(k)); });
  team.sync();
  RealOf<T> largest = 0;
  each(0, count, [&](int k) { largest = larger_size(largest, real(room[k])); });
  team.sync();
  return largest;
}

// The sizes in a column, but for zeros.
template <Float T>
struct ColumnSizes {
  T least;
  T peak;

  // It brings the peak near 1, or as near as keeps the least from underflow. A peak that is within
  // a factor of `slack` of 1 is left alone.
  [[nodiscard]] WEFT_HOST_DEVICE T scale(T slack) const {
    if (peak == 0 || !isfinite(peak) || (peak <= slack && peak >= 1 / slack)) {
      return 1;
    }
    const T lowest_scale = Headroom<T>::k_near_underflow * scale_for(least);
    return larger_size(scale_for(peak), smaller_size(lowest_scale, T(1)));
  }
};

template <class T>
WEFT_HOST_DEVICE ColumnSizes<RealOf<T>> sizes_of_column(MatrixView<T> a, int column) {
  ColumnSizes<RealOf<T>> sizes{highest<RealOf<T>>(), 0};
  each(0, a.rows, [&](int row) {
    const RealOf<T> size = rough_size(a(row, column));
    sizes.least = size > 0 ? smaller_size(sizes.least, size) : sizes.least;
    sizes.peak = larger_size(sizes.peak, size);
  });
  return sizes;
}

template <class Team, class T>
WEFT_HOST_DEVICE void balance_columns(const Team& team, MatrixView<T> a, RealOf<T> slack,
                                      T* scales) {
  team.each_own(0, a.columns, [&](int column) {
    const RealOf<T> scale = sizes_of_column(a, column).scale(slack);
    each(0, a.rows, [&](int row) { a(row, column) = times(a(row, column), scale); });
    scales[column] = cast<T>(scale);
  });
  team.sync();
}

// What each row and each column of a square matrix was multiplied by.
template <class T>
struct Balance {
  T* rows;
  T* columns;
};

template <class Team, class T>
WEFT_HOST_DEVICE void balance(const Team& team, MatrixView<T> a, Balance<T> scales) {
  using Real = RealOf<T>;
  const auto widest_span = [&](MatrixView<T> lines) {
    return largest_of(team, a.rows, scales.rows, [&](int line) {
      const ColumnSizes<Real> sizes = sizes_of_column(lines, line);
      return static_cast<Real>(exponent_of(sizes.peak) -
                               exponent_of(smaller_size(sizes.least, sizes.peak)));
    });
  };
  // Zeros make a line's peak a poor measure until the lines that cross it are level. So the lines
  // that are nearer to level within themselves come first.
  const bool rows_come_first = widest_span(a.transposed()) < widest_span(a);
  if (rows_come_first) {
    balance_columns(team, a.transposed(), Real(1), scales.rows);
  }
  balance_columns(team, a, Real(1), scales.columns);
  if (!rows_come_first) {
    balance_columns(team, a.transposed(), k_modest<Real>, scales.rows);
  }
}

// The sizes in an upper triangle.
template <Float T>
struct TriangleSizes {
  T least_pivot;
  T peak;

  // Whether plain arithmetic, unless it overflows, does as well as if it had no limits.
  [[nodiscard]] WEFT_HOST_DEVICE bool are_modest() const {
    return larger_size(peak, T(1)) <= k_modest<T> * smaller_size(least_pivot, T(1));
  }
};

// With `is_unit` the diagonal is not read. `room` holds a row.
template <class Team, class T>
WEFT_HOST_DEVICE TriangleSizes<RealOf<T>> sizes_of_upper(const Team& team, MatrixView<T> a,
                                                         bool is_unit, T* room) {
  using Real = RealOf<T>;
  const auto pivot_size = [&](int k) { return is_unit ? Real(1) : rough_size(a(k, k)); };
  const Real peak = largest_of(team, a.rows, room, [&](int column) {
    Real largest = 0;
    each(0, column, [&](int row) { largest = larger_size(largest, rough_size(a(row, column))); });
    return larger_size(largest, pivot_size(column));
  });
  Real least_pivot = highest<Real>();
  each(0, a.rows, [&](int k) { least_pivot = smaller_size(least_pivot, pivot_size(k)); });
  return {least_pivot, peak};
}

}  // namespace weft::impl::scalar
