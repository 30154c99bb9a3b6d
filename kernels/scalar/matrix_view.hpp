// A small matrix in working memory, and the threads that share the work on it.
//
// Algorithms are written for a Team. It has `each_own` and `each_element`, which deal out work, and
// `sync`, which must come between one member's write and another's read, and between a read and a
// later write. What is not dealt out, every member works out for itself.
#pragma once

#include "kernels/scalar/cast.hpp"
#include "kernels/scalar/complex_arithmetic.hpp"

namespace weft::impl::scalar {

template <class Body>
WEFT_HOST_DEVICE void each(int first, int last, const Body& body) {
#ifdef __CUDACC__
#pragma unroll
#endif
  for (int i = first; i < last; ++i) {
    body(i);
  }
}

// One thread. With `InRegisters` the sizes are constants, and no index may depend on the values.
template <bool InRegisters>
struct Solo {
  static constexpr bool k_in_registers = InRegisters;

  template <class Body>
  WEFT_HOST_DEVICE void each_own(int first, int last, const Body& body) const {
    each(first, last, body);
  }
  template <class Body>
  WEFT_HOST_DEVICE void each_element(int rows, int columns, const Body& body) const {
    each(0, rows, [&](int row) { each(0, columns, [&](int column) { body(row, column); }); });
  }
  WEFT_HOST_DEVICE void sync() const {}
};

template <class T>
struct MatrixView {
  T* data;
  int rows;
  int columns;
  int down;
  int across;

  WEFT_HOST_DEVICE T& operator()(int row, int column) const {
    return data[(row * down) + (column * across)];
  }
  [[nodiscard]] WEFT_HOST_DEVICE MatrixView transposed() const {
    return {data, columns, rows, across, down};
  }
  [[nodiscard]] WEFT_HOST_DEVICE int shorter_side() const {
    return rows < columns ? rows : columns;
  }
};

// Sets each element to value_at(row, column).
template <class Team, class T, class ValueAt>
WEFT_HOST_DEVICE void fill(const Team& team, MatrixView<T> matrix, const ValueAt& value_at) {
  team.sync();
  team.each_own(0, matrix.rows, [&](int row) {
    each(0, matrix.columns, [&](int column) { matrix(row, column) = value_at(row, column); });
  });
  team.sync();
}

// `other` is `row` or a later one.
template <class Team, class T>
WEFT_HOST_DEVICE void swap_rows(const Team& team, MatrixView<T> matrix, int row, int other) {
  team.each_own(0, matrix.columns, [&](int column) {
    const T own = matrix(row, column);
    if constexpr (Team::k_in_registers) {
      each(row + 1, matrix.rows, [&](int later) {
        const T value = matrix(later, column);
        const T kept = matrix(row, column);
        matrix(row, column) = later == other ? value : kept;
        matrix(later, column) = later == other ? own : value;
      });
    } else {
      matrix(row, column) = matrix(other, column);
      matrix(other, column) = own;
    }
  });
}

// Arithmetic that is the same for real and complex elements

template <class T>
using RealOf = decltype(real(T()));

template <Float T>
WEFT_HOST_DEVICE T times(T x, T factor) {
  return x * factor;
}

template <Float T>
WEFT_HOST_DEVICE T plain_product(T a, T b) {
  return a * b;
}

template <class T>
WEFT_HOST_DEVICE T minus_product(T x, T a, T b) {
  return subtract(x, plain_product(a, b));
}

template <class T>
WEFT_HOST_DEVICE RealOf<T> squared_length(T x) {
  return real(plain_product(conj(x), x));
}

// As maximum(), and quicker, for numbers that are not negative: their bits have the same order.
template <Float T>
WEFT_HOST_DEVICE T larger_size(T a, T b) {
  return bit_cast<T>(larger(bit_cast<Bits<T>>(a), bit_cast<Bits<T>>(b)));
}

// As fmin(), likewise.
template <Float T>
WEFT_HOST_DEVICE T smaller_size(T a, T b) {
  return bit_cast<T>(smaller(bit_cast<Bits<T>>(a), bit_cast<Bits<T>>(b)));
}

// Within a factor of 2 of the magnitude, and quicker.
template <class T>
WEFT_HOST_DEVICE RealOf<T> rough_size(T x) {
  if constexpr (ComplexNumber<T>) {
    return larger_size(abs(x.real), abs(x.imag));
  } else {
    return abs(x);
  }
}

template <Float T>
WEFT_HOST_DEVICE T epsilon() {
  return power_of_two<T>(-k_fraction_bits<T>);
}

// The power of two that brings a magnitude near 1. It and its reciprocal are normal numbers.
template <Float T>
WEFT_HOST_DEVICE T scale_for(T magnitude) {
  return power_of_two<T>(
      -larger(smaller(exponent_of(magnitude), k_max_exponent<T> - 1), 1 - k_max_exponent<T>));
}

// Headroom. Scaling a column by a power of two changes neither the pivots nor the digits of LU and
// QR, so one that is near overflow is scaled down while it is worked on, unless it also has
// elements that are near underflow.
template <Float T>
struct Headroom {
  static constexpr T k_unit = 0x1p12;
  static constexpr T k_near_overflow = T(sizeof(T) == 4 ? 0x1p127 : 0x1p1023) / k_unit;
  static constexpr T k_near_underflow = T(sizeof(T) == 4 ? 0x1p-103 : 0x1p-970) * k_unit;
};

// Returns the column's scale.
template <class T>
WEFT_HOST_DEVICE RealOf<T> make_headroom(MatrixView<T> matrix, int column) {
  using Room = Headroom<RealOf<T>>;
  const auto any_size = [&](const auto& test) {
    bool holds = false;
    each(0, matrix.rows, [&](int row) { holds |= test(rough_size(matrix(row, column))); });
    return holds;
  };
  if (!any_size([](auto size) { return size >= Room::k_near_overflow; }) ||
      any_size([](auto size) { return size > 0 && size < Room::k_near_underflow; })) {
    return 1;
  }
  each(0, matrix.rows,
       [&](int row) { matrix(row, column) = times(matrix(row, column), 1 / Room::k_unit); });
  return 1 / Room::k_unit;
}

// Of a scale that make_headroom() gave.
template <Float T>
WEFT_HOST_DEVICE T reciprocal_of_scale(T scale) {
  return scale == 1 ? T(1) : T(Headroom<T>::k_unit);
}

// For every column. `scales` is a row.
template <class Team, class T>
WEFT_HOST_DEVICE void make_headroom(const Team& team, MatrixView<T> matrix, MatrixView<T> scales) {
  team.each_own(0, matrix.columns,
                [&](int column) { scales(0, column) = cast<T>(make_headroom(matrix, column)); });
  team.sync();
}

// Undoes that in the upper triangle, where U or R lies.
template <class Team, class T>
WEFT_HOST_DEVICE void unscale_upper(const Team& team, MatrixView<T> matrix, MatrixView<T> scales) {
  fill(team, matrix, [&](int row, int column) {
    return row > column ? matrix(row, column)
                        : times(matrix(row, column), reciprocal_of_scale(real(scales(0, column))));
  });
}

}  // namespace weft::impl::scalar
