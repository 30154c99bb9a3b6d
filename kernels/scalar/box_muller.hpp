// Two normal numbers from two random words. The logarithm, sine and cosine are polynomials over
// the narrow ranges needed here: with no special cases they are quicker than the general functions,
// they vectorise, and they give the same bits on every device.
#pragma once

#include "kernels/scalar/scaled.hpp"

namespace weft::impl::scalar {

template <class T>
struct Point {
  T x;
  T y;
};

template <int N>
inline constexpr double k_factorial = N * k_factorial<N - 1>;
template <>
inline constexpr double k_factorial<0> = 1;

// 1/N + x/(N+2) + x^2/(N+4) + ..., to `Terms` terms.
template <int N, int Terms, Float T>
WEFT_HOST_DEVICE T reciprocal_series(T x) {
  constexpr auto k_first = static_cast<T>(1.0 / N);
  if constexpr (Terms == 1) {
    return k_first;
  } else {
    return fma(reciprocal_series<N + 2, Terms - 1>(x), x, k_first);
  }
}

// 1/N! + x/(N+2)! + x^2/(N+4)! + ..., to `Terms` terms.
template <int N, int Terms, Float T>
WEFT_HOST_DEVICE T factorial_series(T x) {
  constexpr auto k_first = static_cast<T>(1.0 / k_factorial<N>);
  if constexpr (Terms == 1) {
    return k_first;
  } else {
    return fma(factorial_series<N + 2, Terms - 1>(x), x, k_first);
  }
}

template <class... Rest>
WEFT_HOST_DEVICE float polynomial(float x, float constant, Rest... higher) {
  if constexpr (sizeof...(Rest) == 0) {
    return constant;
  } else {
    return fma(polynomial(x, higher...), x, constant);
  }
}

// -2 log m, for m between the square roots of 1/2 and 2. The coefficients are a least-squares fit
// of the relative error at Chebyshev nodes.
WEFT_HOST_DEVICE float minus_two_log(float m) {
  const float x = m - 1;
  return x * polynomial(x, -2.0F, 1.0F, -0.666679442F, 0.500020623F, -0.399213225F, 0.331736624F,
                        -0.298986584F, 0.284075499F, -0.170370817F);
}

// Likewise, as 4 atanh s.
WEFT_HOST_DEVICE double minus_two_log(double m) {
  const double s = (1 - m) / (1 + m);
  return 4 * s * reciprocal_series<1, 11>(s * s);
}

// The correctly rounded root of 0, or of a finite number above 2^-100. On a GPU, the general
// function's branch for other numbers costs as much as the root.
template <Float T>
WEFT_HOST_DEVICE T plain_root(T x) {
#ifdef __CUDA_ARCH__
  if constexpr (is_same<T, float>) {
    float reciprocal;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(x + 0x1p-126F));
    const float estimate = x * reciprocal;
    return fma(fma(-estimate, estimate, x), 0.5F * reciprocal, estimate);
  }
#endif
  return ::sqrt(x);
}

// -2 log u, for a normal u in (0, 1].
template <Float T>
WEFT_HOST_DEVICE T squared_radius(T u) {
  // u = m / 2^halvings, with m between the square roots of 1/2 and 2.
  const auto bits = bit_cast<Bits<T>>(u);
  const auto root_two = bit_cast<Bits<T>>(static_cast<T>(1.4142135623730951));
  const Bits<T> halvings = (root_two - bits) >> k_fraction_bits<T>;
  const T m = bit_cast<T>(bits + (halvings << k_fraction_bits<T>));
  constexpr auto k_log_four = static_cast<T>(1.3862943611198906);
  return fma(static_cast<T>(static_cast<int>(halvings)), k_log_four, minus_two_log(m));
}

// The point of the unit circle that lies `word` / 2^bits of the way round.
template <Float T>
WEFT_HOST_DEVICE Point<T> on_circle(Bits<T> word) {
  constexpr int k_terms = sizeof(T) == 4 ? 5 : 9;
  constexpr auto k_radians =
      static_cast<T>(1.5707963267948966 * (sizeof(T) == 4 ? 0x1p-32 : 0x1p-64));

  // The nearest quarter turn, in the top two bits, and the signed angle from there.
  const Bits<T> quarters = word + (k_sign_bit<T> >> 2U);
  const Bits<T> rest = word << 2U;
  const T angle = k_radians * (sizeof(T) == 4 ? static_cast<T>(static_cast<int32_t>(rest))
                                              : static_cast<T>(static_cast<int64_t>(rest)));
  const T cosine = factorial_series<0, k_terms>(-angle * angle);
  const T sine = angle * factorial_series<1, k_terms>(-angle * angle);

  const bool is_odd = (quarters & (k_sign_bit<T> >> 1U)) != 0;
  const Bits<T> half_turn = quarters & k_sign_bit<T>;
  return {bit_cast<T>(bit_cast<Bits<T>>(is_odd ? -sine : cosine) ^ half_turn),
          bit_cast<T>(bit_cast<Bits<T>>(is_odd ? cosine : sine) ^ half_turn)};
}

template <Float T>
WEFT_HOST_DEVICE Point<T> box_muller(Bits<T> first, Bits<T> second) {
  constexpr auto k_step = static_cast<T>(sizeof(T) == 4 ? 0x1p-32 : 0x1p-64);
  const T radius = plain_root(squared_radius(fma(static_cast<T>(first), k_step, k_step / 2)));
  const Point<T> direction = on_circle<T>(second);
  return {radius * direction.x, radius * direction.y};
}

}  // namespace weft::impl::scalar
