// Collectives of a warp and of a block, and sort keys, for the kernels that sort, select and group.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/sort_key.hpp"

namespace weft::impl::cuda::device::sorting {

constexpr unsigned k_whole_warp = 0xffffffffU;

WEFT_DEVICE_FUNCTION int thread() {
  return static_cast<int>(threadIdx.x);
}

WEFT_DEVICE_FUNCTION int lane() {
  return static_cast<int>(threadIdx.x % k_warp_size);
}

WEFT_DEVICE_FUNCTION int warp() {
  return static_cast<int>(threadIdx.x / k_warp_size);
}

WEFT_DEVICE_FUNCTION unsigned lanes_below() {
  return (1U << lane()) - 1;
}

// A 1 that the compiler cannot see. Arithmetic that multiplies by it is done by the multiply-add
// units, which would otherwise idle while a sort keeps the integer units busy.
WEFT_DEVICE_FUNCTION uint32_t hidden_one() {
  return gridDim.y;
}

// The keys of Config::Element in the direction Config::k_descending. Elements travel as their bits.
template <class Config>
struct Keys {
  using Element = typename Config::Element;
  using Bits = scalar::Bits<Element>;
  using Key = scalar::Wrapping<Element>;  // at least a register wide

  static constexpr int k_bits = scalar::k_bit_count<Element>;
  static constexpr Key k_last = scalar::k_last_key<Element>;

  static WEFT_DEVICE_FUNCTION Key of(Bits bits) {
    return scalar::sort_key(scalar::bit_cast<Element>(bits), Config::k_descending);
  }

  static WEFT_DEVICE_FUNCTION Bits element(Key key) {
    return scalar::bit_cast<Bits>(
        scalar::from_sort_key<Element>(static_cast<Bits>(key), Config::k_descending));
  }
};

// Every lane gets the result.
template <class T, class Combine>
WEFT_DEVICE_FUNCTION T combine_lanes(T value, const Combine& combine) {
#pragma unroll
  for (int distance = k_warp_size / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(k_whole_warp, value, distance));
  }
  return value;
}

template <class T>
WEFT_DEVICE_FUNCTION T sum_of_lanes(T value) {
  return combine_lanes(value, [](T a, T b) { return a + b; });
}

template <class T>
WEFT_DEVICE_FUNCTION T least_of_lanes(T value) {
  return combine_lanes(value, [](T a, T b) { return least(a, b); });
}

// The sum of the values of the threads before this one, for the block's first Threads threads. All
// of the block must call it, and synchronize before calling it again.
template <int Threads, class T>
WEFT_DEVICE_FUNCTION T sum_before(T value) {
  constexpr int k_warps = Threads / k_warp_size;
  __shared__ T warp_sums[k_warps];
  T sum = value;
  if (warp() < k_warps) {
#pragma unroll
    for (int distance = 1; distance < k_warp_size; distance *= 2) {
      const T earlier = __shfl_up_sync(k_whole_warp, sum, distance);
      sum += lane() >= distance ? earlier : 0;
    }
    if (lane() == k_warp_size - 1) {
      warp_sums[warp()] = sum;
    }
  }
  __syncthreads();
#pragma unroll
  for (int other = 0; other < k_warps - 1; ++other) {
    sum += other < warp() ? warp_sums[other] : 0;
  }
  return sum - value;
}

}  // namespace weft::impl::cuda::device::sorting
