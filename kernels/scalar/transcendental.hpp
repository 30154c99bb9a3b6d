// Functions that each device's math library approximates in its own way.
#pragma once

#include "kernels/scalar/arithmetic.hpp"

namespace weft::impl::scalar {

#define WEFT_FROM_MATH_LIBRARY(name)               \
  template <Float T, class... Rest>                \
  WEFT_HOST_DEVICE T name(T first, Rest... rest) { \
    return ::name(first, rest...);                 \
  }
WEFT_FROM_MATH_LIBRARY(cbrt)
WEFT_FROM_MATH_LIBRARY(exp)
WEFT_FROM_MATH_LIBRARY(exp2)
WEFT_FROM_MATH_LIBRARY(expm1)
WEFT_FROM_MATH_LIBRARY(log)
WEFT_FROM_MATH_LIBRARY(log2)
WEFT_FROM_MATH_LIBRARY(log10)
WEFT_FROM_MATH_LIBRARY(log1p)
WEFT_FROM_MATH_LIBRARY(asin)
WEFT_FROM_MATH_LIBRARY(acos)
WEFT_FROM_MATH_LIBRARY(atan)
WEFT_FROM_MATH_LIBRARY(sinh)
WEFT_FROM_MATH_LIBRARY(cosh)
WEFT_FROM_MATH_LIBRARY(tanh)
WEFT_FROM_MATH_LIBRARY(asinh)
WEFT_FROM_MATH_LIBRARY(acosh)
WEFT_FROM_MATH_LIBRARY(atanh)
WEFT_FROM_MATH_LIBRARY(erf)
WEFT_FROM_MATH_LIBRARY(atan2)
WEFT_FROM_MATH_LIBRARY(hypot)
#undef WEFT_FROM_MATH_LIBRARY

// These are long. A copy for each element of a packet would double a kernel's time to compile.
#ifdef __CUDACC__
#define WEFT_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define WEFT_OUT_OF_LINE WEFT_HOST_DEVICE
#endif

template <Float T>
WEFT_OUT_OF_LINE T sin(T x) {
  return ::sin(x);
}

template <Float T>
WEFT_OUT_OF_LINE T cos(T x) {
  return ::cos(x);
}

template <Float T>
WEFT_OUT_OF_LINE T tan(T x) {
  return ::tan(x);
}

#undef WEFT_OUT_OF_LINE

template <Float T>
WEFT_HOST_DEVICE T logaddexp(T a, T b) {
  if (a == b) {
    // Equal infinities have no difference.
    return a + T(0.693147180559945309417232121458176568);
  }
  return (a > b ? a : b) + ::log1p(::exp(-abs(a - b)));
}

template <Float T>
WEFT_HOST_DEVICE T pow(T base, T exponent) {
  // The commonest power is then correctly rounded, and costs one multiplication.
  return exponent == 2 ? base * base : ::pow(base, exponent);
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
