// Finds where runs of equal keys start. A block takes one tile, and each warp a stretch of it.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::device {

template <class Config>
struct Runs {
  using Key = typename Config::Key;
  static constexpr int k_warp_size = 32;
  static constexpr int k_warps = k_block_size / k_warp_size;
  static constexpr int k_items = Config::k_tile / k_block_size;

  GlobalPtr<const Key> keys;
  int64_t stride;
  int64_t length;
  GlobalPtr<int64_t> tile_counts;
  GlobalPtr<int64_t> offsets;
  GlobalPtr<Key> run_keys;

  WEFT_DEVICE_FUNCTION void count() const {
    Key own[k_items];
    const int total = sum_of_warps(count_in_warp(find_starts(own)), k_warps);
    if (threadIdx.x == 0) {
      tile_counts[blockIdx.x] = total;
    }
  }

  WEFT_DEVICE_FUNCTION void write() const {
    int64_t run = blockIdx.x > 0 ? tile_counts[blockIdx.x - 1] : 0;
    const int64_t end = tile_counts[blockIdx.x];
    if (blockIdx.x + 1 == gridDim.x && threadIdx.x == 0) {
      offsets[end] = length;
    }
    if (run == end) {
      return;
    }
    Key own[k_items];
    const uint32_t starts = find_starts(own);
    run += sum_of_warps(count_in_warp(starts), threadIdx.x / k_warp_size);
    const uint32_t lower_threads = (1U << (threadIdx.x % k_warp_size)) - 1;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const bool is_start = ((starts >> i) & 1U) != 0;
      const uint32_t in_warp = __ballot_sync(~0U, is_start);
      const int64_t number = run + __popc(in_warp & lower_threads);
      // Another thread of the caller's may have changed the keys since they were counted.
      if (is_start && number < end) {
        offsets[number] = place_of(i);
        if (run_keys) {
          run_keys[number] = own[i];
        }
      }
      run += __popc(in_warp);
    }
  }

  static WEFT_DEVICE_FUNCTION int64_t place_of(int item) {
    const int stretch = threadIdx.x / k_warp_size * k_items;
    return (int64_t{blockIdx.x} * Config::k_tile) +
           (((stretch + item) * k_warp_size) + (threadIdx.x % k_warp_size));
  }

  // Loads the thread's keys. Bit i is set if key i starts a run.
  WEFT_DEVICE_FUNCTION uint32_t find_starts(Key* own) const {
    Key earlier[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const int64_t place = place_of(i);
      const bool is_inside = place < length;
      own[i] = is_inside ? keys[place * stride] : Key();
      earlier[i] = is_inside && place > 0 ? keys[(place - 1) * stride] : Key();
    }
    uint32_t starts = place_of(0) == 0 ? 1 : 0;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      starts |= scalar::same_key < Config::k_is_bool != 0 > (earlier[i], own[i]) ? 0 : 1U << i;
    }
    return starts;
  }

  static WEFT_DEVICE_FUNCTION int count_in_warp(uint32_t starts) {
    int count = __popc(starts);
#pragma unroll
    for (int distance = 1; distance < k_warp_size; distance *= 2) {
      count += __shfl_xor_sync(~0U, count, distance);
    }
    return count;
  }

  // The sum of the counts of the first `warps` warps. Every thread of the block must call it.
  static WEFT_DEVICE_FUNCTION int sum_of_warps(int count, int warps) {
    __shared__ int counts[k_warps];
    if (threadIdx.x % k_warp_size == 0) {
      counts[threadIdx.x / k_warp_size] = count;
    }
    __syncthreads();
    int sum = 0;
    for (int warp = 0; warp < warps; ++warp) {
      sum += counts[warp];
    }
    return sum;
  }
};

}  // namespace weft::impl::device
