// Radix select: finds the keys of given ranks in long rows without moving any element. Each round
// makes a histogram of the next digit of the keys that agree with a rank's digits so far, and then
// picks that rank's bin. A warp reads a row in chunks, each of which it loads at once.
#pragma once

#include "kernels/cuda/device/warp.cuh"
#include "kernels/cuda/sort/tuning.hpp"

namespace weft::impl::cuda::device::sorting {

template <class Config>
struct RadixSelect : RadixSelectParameters {
  using Key = typename Keys<Config>::Key;
  using Bits = typename Keys<Config>::Bits;

  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_warps = k_threads / k_warp_size;
  static constexpr int k_ranks = Config::k_ranks;
  static constexpr int k_bins = 1 << Config::k_digit_bits;
  static constexpr int k_chunk = sort_tuning::k_chunk;
  static constexpr int k_items = k_chunk / k_warp_size;

  using State = RadixSelectState<k_ranks, k_bins>;
  static_assert(sizeof(State) == radix_select_state_bytes(k_ranks, k_bins));

  // The elements that a block takes its share of.
  struct Row {
    const Bits* elements;
    int64_t length;
    int64_t span;  // the chunks of each warp, which follow those of the warp before
    // If not null, the only chunks to read, in order.
    const int64_t* listed = nullptr;
    int64_t listed_count = 0;
    // If not null, the first round notes each chunk's lowest element here. A selection of a low
    // rank can then pass over most.
    Bits* minima = nullptr;

    WEFT_DEVICE_FUNCTION int64_t chunks() const {
      return listed != nullptr ? listed_count : (length + k_chunk - 1) / k_chunk;
    }
  };

  WEFT_DEVICE_FUNCTION const Bits* input_elements() const { return input.as<const Bits>().get(); }
  WEFT_DEVICE_FUNCTION State& state_of(int64_t row) const { return states.as<State>()[row]; }

  // Where this round's digit starts. The last may overlap the one before it.
  WEFT_DEVICE_FUNCTION int digit_shift(int64_t of_round) const {
    return max(Keys<Config>::k_bits - (static_cast<int>(of_round + 1) * Config::k_digit_bits), 0);
  }

  WEFT_DEVICE_FUNCTION Quotient<int> row_and_block() const {
    return divide(static_cast<int>(blockIdx.x), blocks);
  }

  WEFT_DEVICE_FUNCTION Row whole_row() const {
    return {input_elements() + (row_and_block().whole * length), length, span};
  }

  // Calls visit(key, position, is_element) on all lanes together, in the order of the positions,
  // and finish(chunk) after each chunk. It may pass over keys above `bound`.
  template <class Visit, class Finish>
  WEFT_DEVICE_FUNCTION void for_each_key(const Row& row, Key bound, const Visit& visit,
                                         const Finish& finish) const {
    const int64_t first = ((int64_t{row_and_block().rest} * k_warps) + warp()) * row.span;
    const int64_t last = least(first + row.span, row.chunks());
    const bool prunes = row.minima != nullptr && bound != Keys<Config>::k_last;
    for (int64_t group = first; group < last; group += k_warp_size) {
      const int64_t own = group + lane();
      const bool matters = own < last && !(prunes && Keys<Config>::of(row.minima[own]) > bound);
      for (unsigned left = __ballot_sync(k_whole_warp, matters); left != 0; left &= left - 1) {
        const int64_t number = group + __ffs(static_cast<int>(left)) - 1;
        const int64_t chunk = row.listed != nullptr ? row.listed[number] : number;
        const int64_t start = (chunk * k_chunk) + lane();
        if ((chunk + 1) * k_chunk <= row.length) {
          visit_chunk<true>(row, start, visit);
        } else {
          visit_chunk<false>(row, start, visit);
        }
        finish(chunk);
      }
    }
  }

  // As for_each_key(), with visit(key) for each element. It notes the row's minima.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void visit_all(const Row& row, const Visit& visit) const {
    Key lowest = Keys<Config>::k_last;
    for_each_key(
        row, Keys<Config>::k_last,
        [&](Key key, int64_t /*position*/, bool is_element) {
          if (is_element) {
            visit(key);
            lowest = min(lowest, key);
          }
        },
        [&](int64_t chunk) {
          if (row.minima != nullptr) {
            const Key low = least_of_lanes(lowest);
            if (lane() == 0) {
              row.minima[chunk] = Keys<Config>::element(low);
            }
            lowest = Keys<Config>::k_last;
          }
        });
  }

  template <bool Full, class Visit>
  WEFT_DEVICE_FUNCTION void visit_chunk(const Row& row, int64_t start, const Visit& visit) const {
    if constexpr (Full) {
      Bits elements[k_items];
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        elements[i] = row.elements[start + (i * k_warp_size)];
      }
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        visit(Keys<Config>::of(elements[i]), start + (i * k_warp_size), true);
      }
    } else {
#pragma unroll 1
      for (int64_t position = start; position - lane() < row.length; position += k_warp_size) {
        visit(Keys<Config>::of(row.elements[least(position, row.length - 1)]), position,
              position < row.length);
      }
    }
  }

  WEFT_DEVICE_FUNCTION void count_digit_of(const Row& row) const {
    __shared__ uint32_t counters[k_ranks * k_bins];
    if (row_and_block().rest * k_warps * row.span >= row.chunks()) {
      return;
    }
    const int used = round == 0 ? k_bins : k_ranks * k_bins;
    for (int counter = thread(); counter < used; counter += k_threads) {
      counters[counter] = 0;
    }
    __syncthreads();
    State& state = state_of(row_and_block().whole);
    if (round == 0) {
      count_first_digit(row, state, counters);
    } else {
      count_later_digit(row, state, counters);
    }
    __syncthreads();
    for (int counter = thread(); counter < used; counter += k_threads) {
      if (counters[counter] != 0) {
        atomicAdd(&state.bins[counter / k_bins][counter % k_bins], KeyCount{counters[counter]});
      }
    }
  }

  WEFT_DEVICE_FUNCTION void count_first_digit(const Row& row, State& state,
                                              uint32_t* counters) const {
    const int shift = digit_shift(0);
    uint32_t nans = 0;
    visit_all(row, [&](Key key) {
      atomicAdd(&counters[key >> shift], 1);
      nans += scalar::is_nan_key<typename Config::Element>(static_cast<Bits>(key)) ? 1 : 0;
    });
    nans = sum_of_lanes(nans);
    if (lane() == 0 && nans != 0) {
      atomicAdd(&state.nans, KeyCount{nans});
    }
  }

  WEFT_DEVICE_FUNCTION void count_later_digit(const Row& row, const State& state,
                                              uint32_t* counters) const {
    const int shift = digit_shift(round);
    const Key unknown = (Key{1} << digit_shift(round - 1)) - 1;
    Key found[k_ranks];
#pragma unroll
    for (int rank = 0; rank < k_ranks; ++rank) {
      found[rank] = static_cast<Key>(state.keys[rank]);
    }
    for_each_key(
        row, found[0] | unknown,
        [&](Key key, int64_t /*position*/, bool is_element) {
          int first_counter = -1;
#pragma unroll
          for (int rank = k_ranks - 1; rank >= 0; --rank) {
            first_counter = (key & ~unknown) == found[rank] ? rank * k_bins : first_counter;
          }
          if (is_element && first_counter >= 0) {
            atomicAdd(&counters[first_counter + ((key >> shift) % k_bins)], 1);
          }
        },
        [](int64_t /*chunk*/) {});
  }

  // One block for each row. wanted(i, nans) is the i-th rank to find in a row with so many NaNs.
  template <class Wanted>
  WEFT_DEVICE_FUNCTION void pick_bins(const Wanted& wanted) const {
    constexpr int k_own_bins = k_bins / k_threads;
    __shared__ KeyCount keys[k_ranks];
    __shared__ KeyCount ranks[k_ranks];
    State& state = state_of(blockIdx.x);
    if (thread() < k_ranks) {
      keys[thread()] = state.keys[thread()];
      ranks[thread()] =
          round == 0 ? wanted(thread(), static_cast<int64_t>(state.nans)) : state.ranks[thread()];
    }
    __syncthreads();

    for (int rank = 0; rank < k_ranks; ++rank) {
      int sharer = 0;
      while (keys[sharer] != keys[rank]) {
        ++sharer;
      }
      KeyCount counts[k_own_bins];
      KeyCount total = 0;
#pragma unroll
      for (int i = 0; i < k_own_bins; ++i) {
        counts[i] = state.bins[sharer][(thread() * k_own_bins) + i];
        total += counts[i];
      }
      // Before its bin this is too high, and after it it wraps round.
      KeyCount within = ranks[rank] - sum_before<k_threads>(total);
#pragma unroll
      for (int i = 0; i < k_own_bins; ++i) {
        if (within < counts[i]) {
          const KeyCount bin = (thread() * k_own_bins) + i;
          state.keys[rank] = keys[rank] | (bin << digit_shift(round));
          state.ranks[rank] = within;
        }
        within -= counts[i];
      }
      __syncthreads();
    }
    for (int counter = thread(); counter < k_ranks * k_bins; counter += k_threads) {
      state.bins[counter / k_bins][counter % k_bins] = 0;
    }
  }
};

}  // namespace weft::impl::cuda::device::sorting
