// A multisplit of each tile of a list: one pass of a counting sort, by the range of slots that an
// item falls in. Slots spread over more memory than a cache holds are reached much sooner a range
// at a time, and the items of one range are then a run in every tile. No block waits for another.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/index/device/parameters.hpp"

namespace weft::impl::cuda::device {

constexpr int k_no_range = -1;

// There are at most as many ranges as a block has threads.
template <class Config>
struct TileGroups : TileGroupsParameters {
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_tile = k_threads * k_items;

  struct Run {
    int first;
    int last;
  };

  WEFT_DEVICE_FUNCTION Run run_of(int64_t tile, int range) const {
    const GlobalPtr<uint16_t> own = bounds + ((tile * (ranges + 1)) + range);
    return {own[0], own[1]};
  }

  // Replaces the range of each of a thread's items with its place in the block's tile. An item with
  // k_no_range keeps that. Every thread of the block must call it, once.
  WEFT_DEVICE_FUNCTION void arrange(int (&items)[k_items]) const {
    __shared__ int counters[k_threads];
    const int thread = sorting::thread();
    const int copy = thread & ((1 << copy_bits) - 1);
    counters[thread] = 0;
    __syncthreads();
#pragma unroll
    for (int& item : items) {
      if (item != k_no_range) {
        const int counter = (item << copy_bits) + copy;
        item = (atomicAdd(&counters[counter], 1) * k_threads) + counter;
      }
    }
    __syncthreads();

    const int count = counters[thread];
    const int start = sorting::sum_before<k_threads>(count);
    counters[thread] = start;
    const GlobalPtr<uint16_t> own_bounds = bounds + (blockIdx.x * (ranges + 1));
    if (copy == 0 && (thread >> copy_bits) < ranges) {
      own_bounds[thread >> copy_bits] = start;
    }
    if (thread == k_threads - 1) {
      own_bounds[ranges] = start + count;
    }
    __syncthreads();
#pragma unroll
    for (int& item : items) {
      if (item != k_no_range) {
        item = counters[static_cast<unsigned>(item) % k_threads] +
               (static_cast<unsigned>(item) / k_threads);
      }
    }
  }

  // Writes value(i) to places[i] of the block's tile in `grouped`, through dynamic shared memory.
  // The block must synchronize before it uses that again.
  template <class T, class Value>
  static WEFT_DEVICE_FUNCTION void write(const int (&places)[k_items], const Value& value,
                                         GlobalPtr<T> grouped) {
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      if (places[i] != k_no_range) {
        dynamic_shared<T>()[places[i]] = static_cast<T>(value(i));
      }
    }
    __syncthreads();
    copy_tile(dynamic_shared<T>().get(), grouped.get() + (int64_t{blockIdx.x} * k_tile));
  }

  template <class T>
  static WEFT_DEVICE_FUNCTION void copy_tile(const T* from, T* to) {
    constexpr int k_pieces = k_items * sizeof(T) / sizeof(uint4);
#pragma unroll
    for (int i = 0; i < k_pieces; ++i) {
      const int piece = (i * k_threads) + sorting::thread();
      reinterpret_cast<uint4*>(to)[piece] = reinterpret_cast<const uint4*>(from)[piece];
    }
  }
};

}  // namespace weft::impl::cuda::device
