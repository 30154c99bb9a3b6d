// The first step of the onesweep radix sort: one pass makes the histograms of all digits of each
// row, and they show which digits need a pass. The device chooses so, row by row, and therefore a
// graph chooses again at each replay.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/sort/tuning.hpp"

namespace weft::impl::cuda::device::sorting {

template <class Key>
WEFT_DEVICE_FUNCTION uint32_t digit_of(Key key, int digit) {
  if constexpr (sizeof(Key) == 4) {
    return __byte_perm(key, 0, 0x4440U + digit);
  } else {
    return __byte_perm(static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32U), digit) &
           0xffU;
  }
}

template <class Config>
struct UpfrontHistogram : UpfrontHistogramParameters {
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;
  using State = RadixSortState<Bits>;
  static constexpr int k_digits = k_radix_digits<Bits>;

  WEFT_DEVICE_FUNCTION const Bits* input_row(int64_t row) const {
    return input.as<const Bits>().get() + (row * length);
  }
  WEFT_DEVICE_FUNCTION State& state_of(int64_t row) const { return states.as<State>()[row]; }

  WEFT_DEVICE_FUNCTION void count_digits() const {
    constexpr int k_unroll = sort_tuning::k_counting_unroll;
    constexpr int k_step = k_unroll * Config::k_block_size;
    constexpr int k_counters = k_digits * k_radix_bins;
    __shared__ uint32_t counters[k_counters];
    for (int counter = thread(); counter < k_counters; counter += Config::k_block_size) {
      counters[counter] = 0;
    }
    __syncthreads();

    const auto [row, part] = divide(static_cast<int>(blockIdx.x), counting_blocks);
    const Bits* elements = input_row(row);
    // An order of the whole row changes no count.
    const bool gathers = Config::k_ordered && count < length;
    const int64_t* places = order.get();  // get() in the loop would hinder unswitching
    const auto load = [&, row = row](int64_t place) {
      return elements[gathers ? places[(row * count) + place] : place];
    };
    Key lowest = Keys<Config>::k_last;
    Key highest = 0;
    const auto tally = [&](Bits element) {
      const Key key = Keys<Config>::of(element);
      lowest = min(lowest, key);
      highest = max(highest, key);
#pragma unroll
      for (int digit = 0; digit < k_digits; ++digit) {
        atomicAdd(&counters[(digit * k_radix_bins) + digit_of(key, digit)], 1);
      }
    };
    int64_t start = int64_t{part} * k_step;
    for (; start + k_step <= count; start += counting_blocks.of_int.value * k_step) {
      Bits loaded[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        loaded[i] = load(start + thread() + (i * Config::k_block_size));
      }
#pragma unroll
      for (const Bits element : loaded) {
        tally(element);
      }
    }
    for (int64_t place = start + thread(); place < count; place += Config::k_block_size) {
      tally(load(place));
    }

    State& state = state_of(row);
    const KeyCount warp_lowest = least_of_lanes(lowest);
    const KeyCount warp_highest = static_cast<Key>(~least_of_lanes(static_cast<Key>(~highest)));
    if (lane() == 0) {
      atomicMax(&state.lowest_key_inverted, ~warp_lowest);
      atomicMax(&state.highest_key, warp_highest);
    }
    __syncthreads();
    for (int counter = thread(); counter < k_counters; counter += Config::k_block_size) {
      if (counters[counter] != 0) {
        atomicAdd(&state.bins[counter / k_radix_bins][counter % k_radix_bins],
                  KeyCount{counters[counter]});
      }
    }
  }

  // One block for each row. A digit is skipped if all keys agree in it, or if it lies above the top
  // digit: the lowest in which the keys' range spans fewer than k_radix_bins values. Those values
  // may wrap round, as they do from -5 to 5, so from the top digit up the bins start at the lowest
  // key's.
  WEFT_DEVICE_FUNCTION void choose_passes() const {
    State& state = state_of(blockIdx.x);
    KeyCount lowest = ~state.lowest_key_inverted;
    KeyCount highest = state.highest_key;
    int top = 0;
    for (; highest - lowest >= k_radix_bins; ++top) {
      lowest >>= k_radix_bits;
      highest >>= k_radix_bits;
    }

    unsigned needed = 0;
    for (int digit = 0; digit < k_digits; ++digit) {
      const KeyCount first_bin = digit >= top ? lowest >> (k_radix_bits * (digit - top)) : 0;
      KeyCount& bin = state.bins[digit][(thread() + first_bin) % k_radix_bins];
      const KeyCount keys = thread() < k_radix_bins ? bin : 0;
      const KeyCount start = sum_before<k_radix_bins>(keys);
      if (thread() < k_radix_bins) {
        bin = start;
      }
      const bool all_agree = __syncthreads_or(keys == count);
      needed |= digit <= top && !all_agree ? 1U << digit : 0;
    }

    // Passes alternate between two buffers, and something has to write the result. A pass that was
    // not needed does no harm.
    if (in_place != 0 ? __popc(needed) % 2 != 0 : needed == 0) {
      needed |= needed + 1;
    }
    if (thread() < k_digits) {
      const bool has_pass = ((needed >> thread()) & 1U) != 0;
      state.pass_of_digit[thread()] = has_pass ? __popc(needed & lanes_below()) + 1 : 0;
    }
    if (thread() == 0) {
      state.passes = __popc(needed);
    }
  }
};

}  // namespace weft::impl::cuda::device::sorting
