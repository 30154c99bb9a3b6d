// Functions whose results are exact or correctly rounded, and so the same on every device.
#pragma once

#include "kernels/scalar/quotient.hpp"
#include "kernels/scalar/traits.hpp"

namespace weft::impl::scalar {

// The operand type of +, - and *: integers wrap.
template <class T>
WEFT_HOST_DEVICE auto wrapping(T x) {
  if constexpr (Integer<T>) {
    return static_cast<Wrapping<T>>(x);
  } else {
    return x;
  }
}

template <class T>
WEFT_HOST_DEVICE T add(T a, T b) {
  return static_cast<T>(wrapping(a) + wrapping(b));
}

template <class T>
WEFT_HOST_DEVICE T subtract(T a, T b) {
  return static_cast<T>(wrapping(a) - wrapping(b));
}

template <class T>
WEFT_HOST_DEVICE T multiply(T a, T b) {
  return static_cast<T>(wrapping(a) * wrapping(b));
}

template <Float T>
WEFT_HOST_DEVICE T divide(T a, T b) {
  return a / b;
}

template <class T>
WEFT_HOST_DEVICE T square(T x) {
  return multiply(x, x);
}

template <class T>
WEFT_HOST_DEVICE T reciprocal(T x) {
  if constexpr (Float<T>) {
    return T(1) / x;
  } else {
    return x == 1 || (Signed<T> && x == T(-1)) ? x : T(0);
  }
}

template <Float T>
WEFT_HOST_DEVICE T sqrt(T x) {
  return ::sqrt(x);
}

template <Float T>
WEFT_HOST_DEVICE T rsqrt(T x) {
  return T(1) / ::sqrt(x);
}

template <class T>
WEFT_HOST_DEVICE bool signbit(T x) {
  return (bit_cast<Bits<T>>(x) & k_sign_bit<T>) != 0;
}

template <class T>
WEFT_HOST_DEVICE T copysign(T magnitude, T sign_source) {
  return from_word<T>((bit_cast<Bits<T>>(magnitude) & (k_sign_bit<T> - 1)) |
                      (bit_cast<Bits<T>>(sign_source) & k_sign_bit<T>));
}

template <class T>
WEFT_HOST_DEVICE T negative(T x) {
  if constexpr (Integer<T>) {
    return subtract(T(0), x);
  } else {
    return from_word<T>(bit_cast<Bits<T>>(x) ^ k_sign_bit<T>);
  }
}

template <class T>
WEFT_HOST_DEVICE T abs(T x) {
  if constexpr (Signed<T>) {
    return x < 0 ? negative(x) : x;
  } else if constexpr (Integer<T>) {
    return x;
  } else {
    return from_word<T>(bit_cast<Bits<T>>(x) & (k_sign_bit<T> - 1));
  }
}

template <class T>
WEFT_HOST_DEVICE T sign(T x) {
  if constexpr (Float<T>) {
    const T unit = x == 0 ? T(0) : copysign(T(1), x);
    return x == x ? unit : x;
  } else if constexpr (Signed<T>) {
    return static_cast<T>(int{x > 0} - int{x < 0});
  } else {
    return x != 0;
  }
}

template <class T>
WEFT_HOST_DEVICE T positive(T x) {
  return x;
}

template <class T>
WEFT_HOST_DEVICE T conj(T x) {
  return x;
}

template <class T>
WEFT_HOST_DEVICE T real(T x) {
  return x;
}

template <class T>
WEFT_HOST_DEVICE T imag(T /*x*/) {
  return T(0);
}

template <Float T>
WEFT_HOST_DEVICE Complex<T> complex(T real_part, T imag_part) {
  return {real_part, imag_part};
}

template <Float T>
inline constexpr T k_pi = T(3.14159265358979323846264338327950288);

template <Float T>
WEFT_HOST_DEVICE T angle(T x) {
  const T of_number = signbit(x) ? k_pi<T> : T(0);
  return x == x ? of_number : x;
}

#define WEFT_ROUNDING(name, function) \
  template <class T>                  \
  WEFT_HOST_DEVICE T name(T x) {      \
    if constexpr (Float<T>) {         \
      return ::function(x);           \
    } else {                          \
      return x;                       \
    }                                 \
  }
WEFT_ROUNDING(ceil, ceil)
WEFT_ROUNDING(floor, floor)
WEFT_ROUNDING(trunc, trunc)
WEFT_ROUNDING(round, rint)
#undef WEFT_ROUNDING

template <class T>
WEFT_HOST_DEVICE T nextafter(T from, T towards) {
  if (from != from || towards != towards) {
    return from != from ? from : towards;
  }
  if (from == towards) {
    return towards;
  }
  const auto bits = bit_cast<Bits<T>>(from);
  if (bit_cast<Bits<T>>(abs(from)) == 0) {
    return copysign(from_word<T>(1), towards);
  }
  const bool away_from_zero = (from < towards) != signbit(from);
  return from_word<T>(away_from_zero ? bits + 1 : bits - 1);
}

// Whether truncating division left a remainder of the wrong sign for flooring division.
template <class T>
WEFT_HOST_DEVICE bool overshoots(T truncated_remainder, T divisor) {
  return truncated_remainder != 0 && (truncated_remainder < 0) != (divisor < 0);
}

template <class T>
WEFT_HOST_DEVICE T remainder(T a, T b) {
  if constexpr (Float<T>) {
    const T rest = ::fmod(a, b);
    if (rest == 0) {
      return copysign(T(0), b);
    }
    return overshoots(rest, b) ? rest + b : rest;
  } else {
    return subtract(b == 0 ? T(0) : a, multiply(floored_quotient(a, b), b));
  }
}

template <class T>
WEFT_HOST_DEVICE T floor_divide(T a, T b) {
  if constexpr (Float<T>) {
    if (b == 0) {
      return a / b;
    }
    // Python's steps, which keep the quotient consistent with the remainder.
    const T rest = ::fmod(a, b);
    const T nearly_whole = (a - rest) / b - (overshoots(rest, b) ? T(1) : T(0));
    if (nearly_whole == 0) {
      return copysign(T(0), a / b);
    }
    const T below = ::floor(nearly_whole);
    return nearly_whole - below > T(0.5) ? below + 1 : below;
  } else {
    return floored_quotient(a, b);
  }
}

}  // namespace weft::impl::scalar
