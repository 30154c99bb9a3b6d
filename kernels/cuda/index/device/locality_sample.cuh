// Tells from a few samples whether a list keeps returning to the same places, which a cache then
// serves, or is scattered. Only speed depends on the answer.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::device {

struct LocalitySample : LocalitySampleParameters {
  // Every thread of each of k_sampling_blocks blocks must call it. A slot of dynamic shared memory
  // remembers only the last place that fell in it, so some repeats go unseen.
  template <int Items>
  WEFT_DEVICE_FUNCTION void vote(const uint32_t (&places)[Items]) const {
    __shared__ int repeats;
    const SharedPtr<uint32_t> seen = dynamic_shared<uint32_t>();
    for (int slot = sorting::thread(); slot < index_tuning::k_sample_slots; slot += blockDim.x) {
      seen[slot] = ~0U;
    }
    if (sorting::thread() == 0) {
      repeats = 0;
    }
    __syncthreads();
    int own_repeats = 0;
#pragma unroll
    for (const uint32_t place : places) {
      const uint32_t slot = scrambled(place) >> (32 - index_tuning::k_sample_slot_bits);
      own_repeats += atomicExch(seen.get() + slot, place) == place ? 1 : 0;
    }
    atomicAdd(&repeats, own_repeats);
    __syncthreads();
    if (sorting::thread() == 0) {
      votes[blockIdx.x] = repeats <= most_repeats ? 1 : 0;
    }
  }

  WEFT_DEVICE_FUNCTION bool found_scattered() const {
    return votes && __popcll(*votes.as<uint64_t>()) > k_sampling_blocks / 2;
  }

  // Fibonacci hashing: the high bits are the good ones.
  static WEFT_DEVICE_FUNCTION uint32_t scrambled(uint32_t number) { return number * 0x9E3779B9U; }
};

}  // namespace weft::impl::cuda::device
