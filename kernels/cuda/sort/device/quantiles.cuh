// Quantiles of rows: by radix select, or read from rows that are sorted.
#pragma once

#include "kernels/cuda/sort/device/radix_select.cuh"

namespace weft::impl::cuda::device {

// Ranks 2i and 2i + 1 are the two neighbours of quantile i.
template <class Config>
struct SelectQuantiles : sorting::RadixSelect<Config>, QuantileParameters {
  using Base = sorting::RadixSelect<Config>;
  using Bits = typename Base::Bits;
  using Result = typename Config::Result;

  WEFT_DEVICE_FUNCTION void count_digit() const { Base::count_digit_of(Base::whole_row()); }

  WEFT_DEVICE_FUNCTION void pick() const {
    Base::pick_bins([&](int rank, int64_t nans) {
      const int which = rank / 2 < quantiles.count ? rank / 2 : 0;
      const scalar::QuantilePlace place = quantiles.place(which, quantiles.length - nans);
      return rank % 2 == 0 ? place.lower : place.upper;
    });
  }

  // One block for each row.
  WEFT_DEVICE_FUNCTION void interpolate() const {
    const int which = sorting::thread();
    if (which >= quantiles.count) {
      return;
    }
    const auto& state = Base::state_of(blockIdx.x);
    const auto numbers = quantiles.length - static_cast<int64_t>(state.nans);
    output.as<Result>()[(which * output_pitch) + blockIdx.x] =
        scalar::interpolate<Result, typename Config::Element>(
            static_cast<Bits>(state.keys[2 * which]),
            static_cast<Bits>(state.keys[(2 * which) + 1]), quantiles.place(which, numbers).weight);
  }
};

template <class Config>
struct ReadQuantiles : SortedRowsParameters, QuantileParameters {
  using Element = typename Config::Element;
  using Result = typename Config::Result;

  WEFT_DEVICE_FUNCTION void run() const {
    const int64_t row = (int64_t{blockIdx.x} * Config::k_block_size) + threadIdx.x;
    for (int which = 0; row < rows && which < quantiles.count; ++which) {
      output.as<Result>()[(which * output_pitch) + row] = scalar::quantile_of_sorted<Result>(
          input.as<const Element>().get() + (row * quantiles.length), quantiles, which);
    }
  }
};

}  // namespace weft::impl::cuda::device
