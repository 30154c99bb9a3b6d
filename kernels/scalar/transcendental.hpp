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

// The commonest powers take an operation or two, which for all but the cube is correctly rounded.
template <Float T>
WEFT_HOST_DEVICE T pow(T base, T exponent) {
#ifdef __CUDA_ARCH__
  if ((exponent != 2) & (exponent != 3) & (exponent != T(0.5)) & (exponent != -1)) {
    return ::pow(base, exponent);
  }
  if (exponent == T(0.5)) {
    return base == lowest<T>() ? highest<T>() : abs(sqrt(base));
  }
  return exponent == -1 ? 1 / base : base * base * (exponent == 3 ? base : T(1));
#else
  return exponent == 2 ? base * base : ::pow(base, exponent);
#endif
}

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
