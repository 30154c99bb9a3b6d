// A filter with warp-aggregated atomics: one pass over a row, which keeps the elements whose keys
// lie between two bounds, in any order, and counts the others.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/sort/tuning.hpp"

namespace weft::impl::cuda::device::sorting {

// One for each thread. It buffers keys from `low` to `high` in shared memory, with no branch, and
// sorts them out when its warp has gathered many.
template <class Config>
class RangeFilter {
 public:
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;

  WEFT_DEVICE_FUNCTION RangeFilter(RangeFilterState& state, Bits* kept, int64_t capacity)
      : state_(state),
        kept_(kept),
        capacity_(capacity),
        low_(state.low),
        high_(state.high),
        buffer_(dynamic_shared<Key>().get() + thread()) {}

  // The blocks take batches of the row in turn.
  WEFT_DEVICE_FUNCTION void run(const Bits* row, int64_t length, int block, int blocks) {
    const int64_t head = (0 - reinterpret_cast<uint64_t>(row)) % sizeof(Packet) / sizeof(Bits);
    const int64_t batches = (length - head) / k_batch;
    const auto* packets = reinterpret_cast<const Packet*>(row + head) + thread();
    for (int64_t batch = block; batch < batches; batch += blocks) {
      Packet loaded[k_packets];
#pragma unroll
      for (int i = 0; i < k_packets; ++i) {
        loaded[i] = packets[((batch * k_packets) + i) * k_threads];
      }
      Key keys[k_items];
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        keys[i] = Keys<Config>::of(loaded[i / k_width].elements[i % k_width]);
      }
      take(keys);
      make_room();
    }
    // The elements before and after the batches.
    const int64_t others = length - (batches * k_batch);
    for (int64_t first = int64_t{block} * k_threads; first < others; first += blocks * k_threads) {
      if (const int64_t other = first + thread(); other < others) {
        const Key key[1]{Keys<Config>::of(row[other < head ? other : other + (batches * k_batch)])};
        take(key);
      }
      make_room();
    }
    flush();
    add_up(state_.below, below_);
    add_up(state_.at_low, at_low_);
    add_up(state_.at_high, at_high_);
    add_up(state_.nans, nans_);
  }

 private:
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_buffer_size =
      sort_tuning::k_filter_buffer_bytes / sizeof(Key);  // of a thread
  static constexpr int k_items = k_buffer_size / 2;
  static constexpr int k_width = k_widest_access / sizeof(Bits);
  static constexpr int k_packets = k_items / k_width;
  static constexpr int k_batch = k_items * k_threads;

  struct alignas(k_widest_access) Packet {
    Bits elements[k_width];
  };

  template <int Items>
  WEFT_DEVICE_FUNCTION void take(const Key (&keys)[Items]) {
    const auto is_nan = [](Key key) {
      return scalar::is_nan_key<typename Config::Element>(static_cast<Bits>(key));
    };
    Key highest = 0;
#pragma unroll
    for (const Key key : keys) {
      highest = max(highest, key);
      below_ += key < low_ ? 1 : 0;
      buffer_[end_] = key;
      end_ += key >= low_ && key <= high_ ? k_threads : 0;
    }
    if (is_nan(highest)) {
#pragma unroll
      for (const Key key : keys) {
        nans_ += is_nan(key) ? 1 : 0;
      }
    }
  }

  WEFT_DEVICE_FUNCTION void make_room() {
    if (__any_sync(k_whole_warp, end_ > (k_buffer_size - k_items) * k_threads) != 0) {
      flush();
    }
  }

  WEFT_DEVICE_FUNCTION void flush() {
    int inside = 0;
#pragma unroll 4
    for (int slot = 0; slot < end_; slot += k_threads) {
      const Key key = buffer_[slot];
      if (key == low_) {
        ++at_low_;
      } else if (key == high_) {
        ++at_high_;
      } else {
        buffer_[inside++ * k_threads] = key;
      }
    }
    end_ = 0;
    const int total = sum_of_lanes(inside);
    if (total == 0) {
      return;
    }
    KeyCount next = lane() == 0 ? atomicAdd(&state_.inside, static_cast<KeyCount>(total)) : 0;
    next = __shfl_sync(k_whole_warp, next, 0);
    const bool has_room = next + total <= static_cast<KeyCount>(capacity_);
    for (int slot = 0; has_room && __any_sync(k_whole_warp, slot < inside) != 0; ++slot) {
      const unsigned writers = __ballot_sync(k_whole_warp, slot < inside);
      if (slot < inside) {
        kept_[next + __popc(writers & lanes_below())] =
            Keys<Config>::element(buffer_[slot * k_threads]);
      }
      next += __popc(writers);
    }
  }

  static WEFT_DEVICE_FUNCTION void add_up(KeyCount& total, uint32_t own) {
    if (const KeyCount sum = sum_of_lanes(KeyCount{own}); lane() == 0 && sum != 0) {
      atomicAdd(&total, sum);
    }
  }

  RangeFilterState& state_;
  Bits* kept_;
  int64_t capacity_;
  Key low_;
  Key high_;
  Key* buffer_;  // k_threads apart
  int end_ = 0;
  uint32_t below_ = 0;
  uint32_t at_low_ = 0;
  uint32_t at_high_ = 0;
  uint32_t nans_ = 0;
};

}  // namespace weft::impl::cuda::device::sorting
