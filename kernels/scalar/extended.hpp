// Floats of unbounded range that stay plain while they can, so that the usual case costs a test.
#pragma once

#include "kernels/scalar/scaled.hpp"

// For what is done when that test fails. A copy for each use would make kernels slow to compile,
// but a call would make a CPU keep the operands in memory.
#ifdef __CUDACC__
#define WEFT_RARELY_CALLED __host__ __device__ __noinline__
#else
#define WEFT_RARELY_CALLED WEFT_HOST_DEVICE
#endif

namespace weft::impl::scalar {

// A plain float if the exponent is 0. Otherwise a Scaled that no normal float can hold.
template <Float T>
struct Extended {
  T value;
  int64_t exponent = 0;
};

template <Float T>
WEFT_HOST_DEVICE Extended<T> extended(Scaled<T> x) {
  if (x.mantissa == 0 || !isfinite(x.mantissa)) {
    return {x.mantissa};
  }
  if (x.exponent > k_max_exponent<T> || x.exponent <= -k_max_exponent<T>) {
    return {x.mantissa, x.exponent};
  }
  return {x.mantissa * power_of_two<T>(static_cast<int>(x.exponent))};
}

template <Float T>
WEFT_HOST_DEVICE Scaled<T> scaled(Extended<T> x) {
  return scaled(x.value, x.exponent);
}

// The nearest plain float.
template <Float T>
WEFT_HOST_DEVICE T narrowed(Extended<T> x) {
  return x.exponent == 0 ? x.value : unscaled(Scaled<T>{x.value, x.exponent});
}

}  // namespace weft::impl::scalar
