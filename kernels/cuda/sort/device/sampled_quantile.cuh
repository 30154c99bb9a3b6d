// Finds one quantile of very long rows in about one pass, by sampling as in Floyd and Rivest's
// selection. Samples give two keys that almost surely lie on either side of it, and a filter keeps
// only the elements between those. Radix select then finds the quantile among them; or among all,
// should the samples have misled.
#pragma once

#include "kernels/cuda/sort/device/bitonic_network.cuh"
#include "kernels/cuda/sort/device/radix_select.cuh"
#include "kernels/cuda/sort/device/range_filter.cuh"

namespace weft::impl::cuda::device {
namespace sorting {

// QuantileParameters has just one quantile.
template <class Config>
struct SampledQuantile : RadixSelect<Config>, QuantileParameters, SampledQuantileParameters {
  using Base = RadixSelect<Config>;
  using Element = typename Config::Element;
  using Key = typename Base::Key;
  using Bits = typename Base::Bits;
  using Result = typename Config::Result;

  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_samples = sort_tuning::k_samples;
  static constexpr int k_sample_items = sort_tuning::k_sample_items;
  static constexpr int k_sample_size = k_sample_items * k_threads;
  static constexpr int k_safe_rank = sort_tuning::k_safe_rank;

  // k_samples blocks for each row. Each sorts a sample, which has an element from every part of it.
  WEFT_DEVICE_FUNCTION void sample() const {
    using Network = BitonicNetwork<Key, k_sample_items, k_threads>;
    __shared__ uint32_t shared[Network::k_shared_words];
    constexpr int k_parts = k_samples * k_sample_size;
    const int64_t row = blockIdx.x / k_samples;
    const int own = blockIdx.x % k_samples;
    Key keys[k_sample_items];
#pragma unroll
    for (int i = 0; i < k_sample_items; ++i) {
      const uint32_t part = (Network::striped_slot(i) * k_samples) + own;
      const uint32_t within = __umulhi(part * 0x9E3779B9U, this->length / k_parts);
      const int64_t position = (part * this->length / k_parts) + within;
      keys[i] = Keys<Config>::of(Base::input_elements()[(row * this->length) + position]);
    }
    int numbers = 0;
#pragma unroll
    for (const Key key : keys) {
      numbers += __syncthreads_count(!scalar::is_nan_key<Element>(static_cast<Bits>(key)));
    }
    Network(shared).sort(keys, k_sample_size);

    const auto upper = static_cast<int>(numbers * quantiles.q[0]) + 1;
    const int lower = upper - 2;
    if (thread() == 0 && lower < 0) {
      bounds_of(row)[0][own] = 0;
    }
    if (thread() == 0 && upper >= k_sample_size) {
      bounds_of(row)[1][own] = Keys<Config>::k_last;
    }
#pragma unroll
    for (int i = 0; i < k_sample_items; ++i) {
      if (const int slot = Network::striped_slot(i); slot == lower || slot == upper) {
        bounds_of(row)[slot == upper ? 1 : 0][own] = keys[i];
      }
    }
  }

  // One block for each row.
  WEFT_DEVICE_FUNCTION void choose_bounds() const {
    __shared__ Key keys[2][k_samples];
    const int side = thread() / k_samples;
    const int own = thread() % k_samples;
    const Key key = keys[side][own] = bounds_of(blockIdx.x)[side][own];
    __syncthreads();
    int rank = 0;
#pragma unroll 16
    for (int other = 0; other < k_samples; ++other) {
      rank += keys[side][other] < key || (keys[side][other] == key && other < own) ? 1 : 0;
    }
    if (rank == (side == 0 ? k_safe_rank : k_samples - 1 - k_safe_rank)) {
      (side == 0 ? filters[blockIdx.x].low : filters[blockIdx.x].high) = key;
    }
  }

  WEFT_DEVICE_FUNCTION void filter() const {
    const auto [row, block] = Base::row_and_block();
    RangeFilter<Config>(filters[row], kept_of(row), capacity)
        .run(Base::input_elements() + (row * this->length), this->length, block,
             this->blocks.of_int.value);
  }

  WEFT_DEVICE_FUNCTION void count_digit() const {
    const int64_t row = Base::row_and_block().whole;
    const auto inside = static_cast<int64_t>(filters[row].inside);
    Base::count_digit_of(has_missed(filters[row])
                             ? Base::whole_row()
                             : typename Base::Row{kept_of(row), inside, kept_span});
  }

  // A rank that is not among the kept elements is searched for in vain.
  WEFT_DEVICE_FUNCTION void pick() const {
    const RangeFilterState& state = filters[blockIdx.x];
    Base::pick_bins([&](int which, int64_t /*nans*/) -> KeyCount {
      const KeyCount rank = which == 0 ? place(state).lower : place(state).upper;
      return has_missed(state) ? rank : rank - state.below - state.at_low;
    });
  }

  // One block for each row.
  WEFT_DEVICE_FUNCTION void interpolate() const {
    if (thread() != 0) {
      return;
    }
    const RangeFilterState& state = filters[blockIdx.x];
    const auto key_of = [&](KeyCount rank, KeyCount selected) -> Bits {
      if (has_missed(state)) {
        return selected;
      }
      const KeyCount first_inside = state.below + state.at_low;
      if (is_nan(state, rank)) {
        return Keys<Config>::k_last;
      }
      if (rank < first_inside) {
        return state.low;
      }
      return rank - first_inside < state.inside ? selected : state.high;
    };
    const KeyCount* selected = Base::state_of(blockIdx.x).keys;
    const auto [lower, upper, weight] = place(state);
    output.as<Result>()[blockIdx.x] = scalar::interpolate<Result, Element>(
        key_of(lower, selected[0]), key_of(upper, selected[1]), weight);
  }

 private:
  WEFT_DEVICE_FUNCTION SampleBounds<Key, k_samples>& bounds_of(int64_t row) const {
    return sample_bounds.as<SampleBounds<Key, k_samples>>()[row];
  }

  WEFT_DEVICE_FUNCTION Bits* kept_of(int64_t row) const {
    return kept.as<Bits>().get() + (row * capacity);
  }

  WEFT_DEVICE_FUNCTION scalar::QuantilePlace place(const RangeFilterState& state) const {
    return quantiles.place(0, this->length - static_cast<int64_t>(state.nans));
  }

  WEFT_DEVICE_FUNCTION bool is_nan(const RangeFilterState& state, KeyCount rank) const {
    return rank + state.nans >= static_cast<KeyCount>(this->length);
  }

  WEFT_DEVICE_FUNCTION bool has_missed(const RangeFilterState& state) const {
    const KeyCount lower = place(state).lower;
    const KeyCount upper = place(state).upper;
    const KeyCount end = state.below + state.at_low + state.inside + state.at_high;
    return state.inside > static_cast<KeyCount>(capacity) ||
           (!is_nan(state, lower) && (lower < state.below || upper >= end));
  }
};

}  // namespace sorting

using sorting::SampledQuantile;  // NOLINT(misc-unused-using-decls): generated source names it

}  // namespace weft::impl::cuda::device
