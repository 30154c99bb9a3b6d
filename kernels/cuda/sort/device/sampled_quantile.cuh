// Finds one quantile of very long rows in about one pass. Samples give two keys that almost surely
// lie on either side of it, and the pass keeps only the elements between those. The quantile is
// then selected among them; or among all, should the samples have misled.
#pragma once

#include "kernels/cuda/sort/device/bitonic_network.cuh"
#include "kernels/cuda/sort/device/radix_select.cuh"
#include "kernels/cuda/sort/device/range_filter.cuh"
#include "kernels/scalar/quantile.hpp"

namespace weft::impl::cuda::device {
namespace sorting {

template <class Config>
struct QuantileSieve : RadixSelect<Config> {
  using Base = RadixSelect<Config>;
  using Element = typename Config::Element;
  using Key = typename Base::Key;
  using Bits = typename Base::Bits;
  static_assert(sizeof(Sieve) == Config::k_sieve_bytes);

  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_polls = Config::k_polls;
  static constexpr int k_poll_items = Config::k_poll_items;
  static constexpr int k_poll_size = k_poll_items * k_threads;
  // A poll's lower key is at or below the quantile at least half of the time, so that of this rank
  // is in all but one of 2,000 rows. Likewise for the upper keys.
  static constexpr int k_safe_rank = 45;
  static_assert(k_polls == 128 && k_threads == 2 * k_polls);

  scalar::Quantiles quantiles;  // just one
  typename Config::Result* output;
  int64_t output_pitch;
  Sieve* sieves;
  Key (*polled)[2][k_polls];  // for each row, the polls' lower and upper keys
  Bits* kept;
  int64_t capacity;   // of each row's part of `kept`
  int64_t kept_span;  // as Base::span

  // k_polls blocks for each row. Each sorts a sample, which has an element from every part of it.
  WEFT_DEVICE_FUNCTION void poll() const {
    using Network = BitonicNetwork<Key, k_poll_items, k_threads>;
    __shared__ uint32_t shared[Network::k_shared_words];
    constexpr int k_parts = k_polls * k_poll_size;
    const int64_t row = blockIdx.x / k_polls;
    const int own = blockIdx.x % k_polls;
    Key keys[k_poll_items];
#pragma unroll
    for (int i = 0; i < k_poll_items; ++i) {
      const uint32_t part = (Network::striped_slot(i) * k_polls) + own;
      const uint32_t within = __umulhi(part * 0x9E3779B9U, this->length / k_parts);
      const int64_t position = (part * this->length / k_parts) + within;
      keys[i] = Keys<Config>::of(this->input[(row * this->length) + position]);
    }
    int numbers = 0;
#pragma unroll
    for (const Key key : keys) {
      numbers += __syncthreads_count(!scalar::is_nan_key<Element>(static_cast<Bits>(key)));
    }
    Network(shared).sort(keys, k_poll_size);

    const auto upper = static_cast<int>(numbers * quantiles.q[0]) + 1;
    const int lower = upper - 2;
    if (thread() == 0 && lower < 0) {
      polled[row][0][own] = 0;
    }
    if (thread() == 0 && upper >= k_poll_size) {
      polled[row][1][own] = Keys<Config>::k_last;
    }
#pragma unroll
    for (int i = 0; i < k_poll_items; ++i) {
      if (const int slot = Network::striped_slot(i); slot == lower || slot == upper) {
        polled[row][slot == upper ? 1 : 0][own] = keys[i];
      }
    }
  }

  // One block for each row.
  WEFT_DEVICE_FUNCTION void choose_bounds() const {
    __shared__ Key keys[2][k_polls];
    const int side = thread() / k_polls;
    const int own = thread() % k_polls;
    const Key key = keys[side][own] = polled[blockIdx.x][side][own];
    __syncthreads();
    int rank = 0;
#pragma unroll 16
    for (int other = 0; other < k_polls; ++other) {
      rank += keys[side][other] < key || (keys[side][other] == key && other < own) ? 1 : 0;
    }
    if (rank == (side == 0 ? k_safe_rank : k_polls - 1 - k_safe_rank)) {
      (side == 0 ? sieves[blockIdx.x].low : sieves[blockIdx.x].high) = key;
    }
  }

  WEFT_DEVICE_FUNCTION void sift() const {
    const auto [row, block] = Base::row_and_block();
    Sifter<Config>(sieves[row], kept + (row * capacity), capacity)
        .run(this->input + (row * this->length), this->length, block, this->blocks.of_int.value);
  }

  WEFT_DEVICE_FUNCTION void count_digit() const {
    const int64_t row = Base::row_and_block().whole;
    const auto inside = static_cast<int64_t>(sieves[row].inside);
    Base::count_digit_of(has_missed(sieves[row])
                             ? Base::whole_row()
                             : typename Base::Row{kept + (row * capacity), inside, kept_span});
  }

  // A rank that is not among the kept elements is searched for in vain.
  WEFT_DEVICE_FUNCTION void pick() const {
    const Sieve& sieve = sieves[blockIdx.x];
    Base::pick_bins([&](int which, int64_t /*nans*/) -> Count {
      const Count rank = which == 0 ? place(sieve).lower : place(sieve).upper;
      return has_missed(sieve) ? rank : rank - sieve.below - sieve.at_low;
    });
  }

  // One block for each row.
  WEFT_DEVICE_FUNCTION void interpolate() const {
    if (thread() != 0) {
      return;
    }
    const Sieve& sieve = sieves[blockIdx.x];
    const auto key_of = [&](Count rank, Count selected) -> Bits {
      if (has_missed(sieve)) {
        return selected;
      }
      const Count first_inside = sieve.below + sieve.at_low;
      if (is_nan(sieve, rank)) {
        return Keys<Config>::k_last;
      }
      if (rank < first_inside) {
        return sieve.low;
      }
      return rank - first_inside < sieve.inside ? selected : sieve.high;
    };
    const Count* selected = this->searches[blockIdx.x].keys;
    const auto [lower, upper, weight] = place(sieve);
    output[blockIdx.x] = scalar::interpolate<typename Config::Result, Element>(
        key_of(lower, selected[0]), key_of(upper, selected[1]), weight);
  }

 private:
  WEFT_DEVICE_FUNCTION scalar::QuantilePlace place(const Sieve& sieve) const {
    return quantiles.place(0, this->length - static_cast<int64_t>(sieve.nans));
  }

  WEFT_DEVICE_FUNCTION bool is_nan(const Sieve& sieve, Count rank) const {
    return rank + sieve.nans >= static_cast<Count>(this->length);
  }

  WEFT_DEVICE_FUNCTION bool has_missed(const Sieve& sieve) const {
    const Count lower = place(sieve).lower;
    const Count upper = place(sieve).upper;
    const Count end = sieve.below + sieve.at_low + sieve.inside + sieve.at_high;
    return sieve.inside > static_cast<Count>(capacity) ||
           (!is_nan(sieve, lower) && (lower < sieve.below || upper >= end));
  }
};

}  // namespace sorting

using sorting::QuantileSieve;  // NOLINT(misc-unused-using-decls): generated source names it

}  // namespace weft::impl::cuda::device
