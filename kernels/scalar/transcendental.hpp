// Functions that each device's math library approximates in its own way.
#pragma once

#include "kernels/scalar/arithmetic.hpp"

namespace weft::impl::scalar {

// For long functions: a copy for each element of a packet would make kernels slow to compile.
#ifdef __CUDACC__
#define WEFT_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define WEFT_OUT_OF_LINE WEFT_HOST_DEVICE
#endif

#define WEFT_FROM_MATH_LIBRARY(inlining, name) \
  template <Float T, class... Rest>            \
  inlining T name(T first, Rest... rest) {     \
    return ::name(first, rest...);             \
  }
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, exp)
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, exp2)
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, log)
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, log2)
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, log10)
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, tanh)
WEFT_FROM_MATH_LIBRARY(WEFT_HOST_DEVICE, erf)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, cbrt)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, expm1)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, log1p)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, sin)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, cos)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, tan)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, asin)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, acos)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, atan)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, sinh)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, cosh)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, asinh)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, acosh)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, atanh)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, atan2)
WEFT_FROM_MATH_LIBRARY(WEFT_OUT_OF_LINE, hypot)
#undef WEFT_FROM_MATH_LIBRARY

template <Float T>
inline constexpr T k_ln2 = T(0.693147180559945309417232121458176568);

template <Float T>
WEFT_HOST_DEVICE T logaddexp(T a, T b) {
  if (a == b) {
    // Equal infinities have no difference.
    return a + k_ln2<T>;
  }
  return (a > b ? a : b) + ::log1p(::exp(-abs(a - b)));
}

template <Float T>
WEFT_HOST_DEVICE T pow(T base, T exponent) {
  // The commonest power is then correctly rounded, and costs one multiplication.
  return exponent == 2 ? base * base : ::pow(base, exponent);
}

#ifdef __CUDA_ARCH__

// For finite operands and a base above 0. The compiler drops CUDA's branches for the other cases.
WEFT_HOST_DEVICE float usual_power(float base, float exponent) {
  __builtin_assume(!(base < 0));
  __builtin_assume(base != 0);
  __builtin_assume(::fabs(base) <= highest<float>());
  __builtin_assume(::fabs(base) != highest<float>());
  __builtin_assume(::fabs(exponent) <= highest<float>());
  __builtin_assume(::fabs(exponent) != highest<float>());
  return ::pow(base, exponent);
}

// The same values with no branch, so that elements which share an exponent share the tests of it.
// That brings the function down to the memory's speed.
WEFT_HOST_DEVICE float pow(float base, float exponent) {
  constexpr float k_as_infinity = 0x1p100F;
  const float finite = ::fmin(::fmax(exponent, -k_as_infinity), k_as_infinity);
  const float odd_sign = ::fabs(finite - (2 * ::trunc(finite / 2))) == 1 ? -1.0F : 1.0F;
  const float whole_sign = ::trunc(finite) == finite ? odd_sign : quiet_nan<float>();

  const float size = ::fabs(base);
  const bool is_usual = (size > 0) & (size < highest<float>()) & (exponent == exponent);
  const float usual = usual_power(is_usual ? size : 1, finite);
  // Rough functions are exact for 0, infinity and NaN.
  float extreme = 0;
  asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(extreme) : "f"(size));
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(extreme) : "f"(extreme * exponent));
  const float sign = is_usual ? whole_sign : odd_sign;
  const float power = (is_usual ? usual : extreme) * (signbit(base) ? sign : 1);
  const float unless_square = (exponent == 0) | (base == 1) ? 1 : power;
  return exponent == 2 ? base * base : unless_square;
}

#endif

template <Integer T>
WEFT_HOST_DEVICE T pow(T base, T exponent) {
  if constexpr (Signed<T>) {
    if (exponent < 0 && base != 1 && base != -1) {
      return 0;
    }
  }
  T result = 1;
  for (auto bits = static_cast<Bits<T>>(exponent); bits != 0; bits >>= 1U) {
    if ((bits & 1U) != 0) {
      result = multiply(result, base);
    }
    base = square(base);
  }
  return result;
}

}  // namespace weft::impl::scalar
