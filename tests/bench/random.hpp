// Input values as a function of their position, so that the host can tell what a device holds
// without reading it.
#pragma once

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

// Uniform in [0, 1).
WEFT_BENCH_ANYWHERE float random_value(std::uint64_t seed, std::int64_t index) {
  return static_cast<float>(random_bits(seed, index) >> 40) * 0x1p-24F;
}

}  // namespace weft::bench
