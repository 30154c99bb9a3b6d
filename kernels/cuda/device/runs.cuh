// Finds where runs of equal keys start. A warp reads keys in rounds of one a thread. To count, a
// block takes a tile, and notes which rounds have a start. To write, a warp takes a tile, and reads
// only those again.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::device {

template <class Config>
struct Runs {
  using Key = typename Config::Key;
  static constexpr int k_warp_size = 32;
  static constexpr int k_warps = k_block_size / k_warp_size;
  static constexpr int k_counted_rounds = Config::k_tile / k_block_size;
  static constexpr int k_written_rounds = 4;
  static_assert(k_counted_rounds == 16 && Config::k_note_bytes == k_warps * sizeof(uint16_t));

  GlobalPtr<const Key> keys;
  int64_t stride;
  int64_t length;
  GlobalPtr<int64_t> tile_counts;
  GlobalPtr<uint16_t> notes;  // a bit for each round
  GlobalPtr<int64_t> offsets;
  GlobalPtr<Key> run_keys;

  // A key and the one before it. Beyond the end the two are equal.
  struct Pair {
    Key own;
    Key earlier;

    WEFT_DEVICE_FUNCTION bool differs() const {
      return !scalar::same_key<(Config::k_is_bool != 0)>(earlier, own);
    }
  };

  static WEFT_DEVICE_FUNCTION int own_lane() { return threadIdx.x % k_warp_size; }
  static WEFT_DEVICE_FUNCTION int64_t own_warp() {
    return (int64_t{blockIdx.x} * k_warps) + (threadIdx.x / k_warp_size);
  }

  // The pair that is some rounds after the key `first`, and in the same tile.
  WEFT_DEVICE_FUNCTION Pair load(int64_t first, int round) const {
    const int64_t step = Config::k_is_dense != 0 ? 1 : stride;
    const int ahead = round * k_warp_size;
    const bool is_inside = ahead < static_cast<int>(least<int64_t>(length - first, Config::k_tile));
    const Key* key = keys.get() + (first * step) + (ahead * step);
    return {is_inside ? *key : Key(), is_inside && (round > 0 || first > 0) ? key[-step] : Key()};
  }

  WEFT_DEVICE_FUNCTION void count() const {
    const int64_t first = (own_warp() * k_counted_rounds * k_warp_size) + own_lane();
    uint32_t starts = first == 0 ? 1 : 0;
#pragma unroll
    for (int round = 0; round < k_counted_rounds; ++round) {
      starts |= load(first, round).differs() ? 1U << round : 0;
    }
    int count = __popc(starts);
#pragma unroll
    for (int distance = 1; distance < k_warp_size; distance *= 2) {
      starts |= __shfl_xor_sync(~0U, starts, distance);
      count += __shfl_xor_sync(~0U, count, distance);
    }

    __shared__ int counts[k_warps];
    if (own_lane() == 0) {
      notes[own_warp()] = starts;
      counts[threadIdx.x / k_warp_size] = count;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      for (int warp = 1; warp < k_warps; ++warp) {
        count += counts[warp];
      }
      tile_counts[blockIdx.x] = count;
    }
  }

  WEFT_DEVICE_FUNCTION void write() const {
    const int64_t tile = own_warp();
    if (tile * Config::k_tile >= length) {
      return;
    }
    const int64_t first_run = tile > 0 ? tile_counts[tile - 1] : 0;
    const auto count = static_cast<int>(tile_counts[tile] - first_run);
    if ((tile + 1) * Config::k_tile >= length && own_lane() == 0) {
      offsets[first_run + count] = length;
    }
    int written = 0;
#pragma unroll 1
    for (int word = 0; word < k_warps / 2 && written < count; ++word) {
      const int64_t first = (tile * Config::k_tile) + (word * 32 * k_warp_size) + own_lane();
      const uint32_t rounds =
          reinterpret_cast<const uint32_t*>(notes.get() + (tile * k_warps))[word];
      written += write_rounds(first, rounds, first_run + written, count - written);
    }
  }

  // Writes the starts in the rounds whose bits are set, and gives their number. It writes no more
  // than `most`, since another thread of the caller's may have changed the keys.
  WEFT_DEVICE_FUNCTION int write_rounds(int64_t first, uint32_t rounds, int64_t first_run,
                                        int most) const {
    int found = 0;
    while (rounds != 0) {
      int numbers[k_written_rounds];
      Pair pairs[k_written_rounds];
#pragma unroll
      for (int i = 0; i < k_written_rounds; ++i) {
        numbers[i] = rounds != 0 ? __ffs(rounds) - 1 : Config::k_tile;  // or beyond the end
        rounds &= rounds - 1;
        pairs[i] = load(first, numbers[i]);
      }
#pragma unroll
      for (int i = 0; i < k_written_rounds; ++i) {
        const int64_t place = first + (numbers[i] * k_warp_size);
        const bool is_start = pairs[i].differs() || place == 0;
        const uint32_t starts = __ballot_sync(~0U, is_start);
        const int run = found + __popc(starts & ((1U << own_lane()) - 1));
        if (is_start && run < most) {
          offsets[first_run + run] = place;
          if (run_keys) {
            run_keys[first_run + run] = pairs[i].own;
          }
        }
        found += __popc(starts);
      }
    }
    return found;
  }
};

}  // namespace weft::impl::device
