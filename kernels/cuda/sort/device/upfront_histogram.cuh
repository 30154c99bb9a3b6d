// The first step of a radix sort: counting each row's digits, and choosing which need a pass.
#pragma once

#include "kernels/cuda/device/warp.cuh"

namespace weft::impl::cuda::device::sorting {

inline constexpr int k_digit_bits = 8;
inline constexpr int k_bins = 1 << k_digit_bits;
inline constexpr int k_most_digits = 8;
inline constexpr int k_most_stretches = 16;

template <class Key>
WEFT_DEVICE_FUNCTION uint32_t digit_of(Key key, int digit) {
  if constexpr (sizeof(Key) == 4) {
    return __byte_perm(key, 0, 0x4440U + digit);
  } else {
    return __byte_perm(static_cast<uint32_t>(key), static_cast<uint32_t>(key >> 32U), digit) &
           0xffU;
  }
}

// What is known of one row. It starts as zeros.
template <int Digits>
struct RowSurvey {
  Count bins[Digits][k_bins];  // how many keys have each value of a digit; then where they start
  Count highest_key;
  Count lowest_key_inverted;
  uint32_t tiles_begun[k_most_digits];
  uint32_t tiles_finished[k_most_stretches];  // see decoupled_look_back.cuh
  int pass_of_digit[k_most_digits];           // from 1, or 0 for a digit that is skipped
  int64_t passes;
};

// Config::k_digits is at least 2, so that a sort in place can always make an even number of passes.
template <class Config>
struct RadixSurvey {
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;
  using Survey = RowSurvey<Config::k_digits>;
  static_assert(sizeof(Survey) == Config::k_survey_bytes);

  const Bits* input;
  const int64_t* order;
  int64_t length;
  int64_t count;  // as in SortTask
  int64_t in_place;
  Survey* surveys;
  NarrowDivisor counting_blocks;  // for each row

  WEFT_DEVICE_FUNCTION void count_digits() const {
    constexpr int k_unroll = 8;
    constexpr int k_step = k_unroll * Config::k_block_size;
    constexpr int k_counters = Config::k_digits * k_bins;
    __shared__ uint32_t counters[k_counters];
    for (int counter = thread(); counter < k_counters; counter += Config::k_block_size) {
      counters[counter] = 0;
    }
    __syncthreads();

    const auto [row, part] = divide(static_cast<int>(blockIdx.x), counting_blocks);
    const Bits* elements = input + (row * length);
    // An order of the whole row changes no count.
    const bool gathers = Config::k_ordered && count < length;
    const auto load = [&, row = row](int64_t place) {
      return elements[gathers ? order[(row * count) + place] : place];
    };
    Key lowest = Keys<Config>::k_last;
    Key highest = 0;
    const auto tally = [&](Bits element) {
      const Key key = Keys<Config>::of(element);
      lowest = min(lowest, key);
      highest = max(highest, key);
#pragma unroll
      for (int digit = 0; digit < Config::k_digits; ++digit) {
        atomicAdd(&counters[(digit * k_bins) + digit_of(key, digit)], 1);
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

    Survey& survey = surveys[row];
    const Count warp_lowest = least_of_lanes(lowest);
    const Count warp_highest = static_cast<Key>(~least_of_lanes(static_cast<Key>(~highest)));
    if (lane() == 0) {
      atomicMax(&survey.lowest_key_inverted, ~warp_lowest);
      atomicMax(&survey.highest_key, warp_highest);
    }
    __syncthreads();
    for (int counter = thread(); counter < k_counters; counter += Config::k_block_size) {
      if (counters[counter] != 0) {
        atomicAdd(&survey.bins[counter / k_bins][counter % k_bins], Count{counters[counter]});
      }
    }
  }

  // One block for each row. A digit is skipped if all keys agree in it, or if it lies above the top
  // digit: the lowest in which the keys' range spans fewer than k_bins values. Those values may
  // wrap round, as they do from -5 to 5, so from the top digit up the bins start at the lowest
  // key's.
  WEFT_DEVICE_FUNCTION void choose_passes() const {
    Survey& survey = surveys[blockIdx.x];
    Count lowest = ~survey.lowest_key_inverted;
    Count highest = survey.highest_key;
    int top = 0;
    for (; highest - lowest >= k_bins; ++top) {
      lowest >>= k_digit_bits;
      highest >>= k_digit_bits;
    }

    unsigned needed = 0;
    for (int digit = 0; digit < Config::k_digits; ++digit) {
      const Count first_bin = digit >= top ? lowest >> (k_digit_bits * (digit - top)) : 0;
      Count& bin = survey.bins[digit][(thread() + first_bin) % k_bins];
      const Count keys = thread() < k_bins ? bin : 0;
      const Count start = sum_before<k_bins>(keys);
      if (thread() < k_bins) {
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
    if (thread() < Config::k_digits) {
      const bool has_pass = ((needed >> thread()) & 1U) != 0;
      survey.pass_of_digit[thread()] = has_pass ? __popc(needed & lanes_below()) + 1 : 0;
    }
    if (thread() == 0) {
      survey.passes = __popc(needed);
    }
  }
};

}  // namespace weft::impl::cuda::device::sorting
