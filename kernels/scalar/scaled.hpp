// Floats with the exponent carried apart, for partial results that may leave the range of their
// type. Each operation rounds as the plain one does where that neither overflows nor underflows.
#pragma once

#include "kernels/scalar/compare.hpp"

namespace weft::impl::scalar {

template <Float T>
inline constexpr int k_fraction_bits = sizeof(T) == 4 ? 23 : 52;
// Normal numbers have exponents from 1 - k_max_exponent to k_max_exponent.
template <Float T>
inline constexpr int k_max_exponent = sizeof(T) == 4 ? 127 : 1023;

// The exponent must be that of a normal number.
template <Float T>
WEFT_HOST_DEVICE T power_of_two(int exponent) {
  return bit_cast<T>(static_cast<Bits<T>>(exponent + k_max_exponent<T>) << k_fraction_bits<T>);
}

template <Float T>
WEFT_HOST_DEVICE T least_normal() {
  return power_of_two<T>(1 - k_max_exponent<T>);
}

// As stored: -k_max_exponent for zeros and subnormals, k_max_exponent + 1 for infinities and NaN.
template <Float T>
WEFT_HOST_DEVICE int exponent_of(T x) {
  return static_cast<int>(bit_cast<Bits<T>>(abs(x)) >> k_fraction_bits<T>) - k_max_exponent<T>;
}

// Of a normal number: with its sign, and a magnitude in [1, 2).
template <Float T>
WEFT_HOST_DEVICE T mantissa_of(T x) {
  return bit_cast<T>((bit_cast<Bits<T>>(x) & ~bit_cast<Bits<T>>(highest<T>())) |
                     bit_cast<Bits<T>>(T(1)));
}

// x * 2^exponent, rounded once if the magnitude of x is at least 1.
template <Float T>
WEFT_HOST_DEVICE T times_power_of_two(T x, int64_t exponent) {
  constexpr int64_t k_most = 2 * (k_max_exponent<T> - 1);
  const auto whole = static_cast<int>(larger(smaller(exponent, k_most), -k_most));
  return x * power_of_two<T>(whole >> 1) * power_of_two<T>(whole - (whole >> 1));
}

// 2^gap, to bring an addend to the scale of one that is no smaller. Where the addend would be lost
// in rounding anyway it is left larger, which keeps it clear of subnormals.
template <Float T, class Exponent>
WEFT_HOST_DEVICE T ratio_of_powers(Exponent gap) {
  return power_of_two<T>(static_cast<int>(larger<Exponent>(gap, -2 * k_fraction_bits<T>)));
}

// mantissa * 2^exponent. The mantissa's magnitude lies in [1, 2), or else it is a zero, an infinity
// or NaN, whose exponent means nothing.
template <Float T>
struct Scaled {
  T mantissa;
  int64_t exponent;
};

// x * 2^exponent, exactly.
template <Float T>
WEFT_HOST_DEVICE Scaled<T> scaled(T x, int64_t exponent = 0) {
  const int lift = exponent_of(x) == -k_max_exponent<T> ? k_fraction_bits<T> : 0;
  const T normal = x * power_of_two<T>(lift);
  return {x != 0 && isfinite(x) ? mantissa_of(normal) : x, exponent + (exponent_of(normal) - lift)};
}

// The nearest plain float.
template <Float T>
WEFT_HOST_DEVICE T unscaled(Scaled<T> x) {
  return times_power_of_two(x.mantissa, x.exponent);
}

// Exponents saturate near 2^61, which takes at least 2^50 factors, so that sums of two never wrap.
WEFT_HOST_DEVICE int64_t add_exponents(int64_t a, int64_t b) {
  constexpr int k_most_high = 1 << 29;
  const int64_t sum = a + b;
  // Bounding only the high word takes a GPU two instructions.
  const int high = larger(smaller(static_cast<int>(sum >> 32), k_most_high), -k_most_high);
  return static_cast<int64_t>((static_cast<uint64_t>(high) << 32) | static_cast<uint32_t>(sum));
}

template <Float T>
WEFT_HOST_DEVICE Scaled<T> multiply(Scaled<T> a, Scaled<T> b) {
  const T product = a.mantissa * b.mantissa;
  const int carry = abs(product) >= 2;
  return {product * power_of_two<T>(-carry), add_exponents(a.exponent + carry, b.exponent)};
}

template <Float T>
WEFT_HOST_DEVICE Scaled<T> add(Scaled<T> a, Scaled<T> b) {
  const bool a_leads = b.mantissa == 0 || (a.mantissa != 0 && a.exponent >= b.exponent);
  const T leading = a_leads ? a.mantissa : b.mantissa;
  const T trailing = a_leads ? b.mantissa : a.mantissa;
  const int64_t exponent = a_leads ? a.exponent : b.exponent;
  const int64_t gap = (a_leads ? b.exponent : a.exponent) - exponent;
  return scaled(leading + (trailing * ratio_of_powers<T>(smaller(gap, int64_t{0}))), exponent);
}

}  // namespace weft::impl::scalar
