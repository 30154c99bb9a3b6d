// Input values as a function of their position, so that the host can tell what a device holds
// without reading it. For uint8, int64, float16, float32 and float64.
#pragma once

#include <weft/dtype.h>

#include <cstdint>

#ifdef __CUDACC__
#define WEFT_BENCH_ANYWHERE __host__ __device__ inline
#else
#define WEFT_BENCH_ANYWHERE inline
#endif

namespace weft::bench {

WEFT_BENCH_ANYWHERE std::uint64_t random_bits(std::uint64_t seed, std::int64_t index) {
  constexpr std::uint64_t k_golden_ratio = 0x9E3779B97F4A7C15;
  std::uint64_t bits = ((seed << 40) + static_cast<std::uint64_t>(index)) * k_golden_ratio;
  bits = (bits ^ (bits >> 32)) * k_golden_ratio;
  return (bits ^ (bits >> 29)) * k_golden_ratio;
}

// Uniform, and exact in both `dtype` and double. Floats lie in [0, 1), float16 in [0.5, 1).
WEFT_BENCH_ANYWHERE double random_value(WeftDType dtype, std::uint64_t seed, std::int64_t index) {
  const std::uint64_t bits = random_bits(seed, index);
  switch (dtype) {
    case WEFT_DTYPE_UINT8:
      return static_cast<double>(bits >> 56);
    case WEFT_DTYPE_INT64:
      return static_cast<double>(bits >> 24);
    case WEFT_DTYPE_FLOAT16:
      return static_cast<double>(1024 + (bits >> 54)) * 0x1p-11;
    default:
      return static_cast<double>(bits >> 40) * 0x1p-24;
  }
}

WEFT_BENCH_ANYWHERE void store_random(void* data, WeftDType dtype, std::uint64_t seed,
                                      std::int64_t index) {
  constexpr int k_float16_half = 0x3800;
  const double value = random_value(dtype, seed, index);
  switch (dtype) {
    case WEFT_DTYPE_UINT8:
      static_cast<std::uint8_t*>(data)[index] = static_cast<std::uint8_t>(value);
      break;
    case WEFT_DTYPE_INT64:
      static_cast<std::int64_t*>(data)[index] = static_cast<std::int64_t>(value);
      break;
    case WEFT_DTYPE_FLOAT16:
      static_cast<std::uint16_t*>(data)[index] =
          static_cast<std::uint16_t>(k_float16_half + ((value - 0.5) * 2048));
      break;
    case WEFT_DTYPE_FLOAT32:
      static_cast<float*>(data)[index] = static_cast<float>(value);
      break;
    default:
      static_cast<double*>(data)[index] = value;
  }
}

}  // namespace weft::bench
