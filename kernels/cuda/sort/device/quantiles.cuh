// Quantiles of rows: by selection, or read from rows that are sorted.
#pragma once

#include "kernels/cuda/sort/device/radix_select.cuh"
#include "kernels/scalar/quantile.hpp"

namespace weft::impl::cuda::device {

// Ranks 2i and 2i + 1 are the two neighbours of quantile i.
template <class Config>
struct SelectQuantiles : sorting::RadixSelect<Config> {
  using Base = sorting::RadixSelect<Config>;
  using Bits = typename Base::Bits;

  scalar::Quantiles quantiles;
  typename Config::Result* output;
  int64_t output_pitch;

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
    const auto& search = this->searches[blockIdx.x];
    const auto numbers = quantiles.length - static_cast<int64_t>(search.nans);
    output[(which * output_pitch) + blockIdx.x] =
        scalar::interpolate<typename Config::Result, typename Config::Element>(
            static_cast<Bits>(search.keys[2 * which]),
            static_cast<Bits>(search.keys[(2 * which) + 1]),
            quantiles.place(which, numbers).weight);
  }
};

template <class Config>
struct ReadQuantiles {
  const typename Config::Element* input;
  int64_t rows;
  scalar::Quantiles quantiles;
  typename Config::Result* output;
  int64_t output_pitch;

  WEFT_DEVICE_FUNCTION void run() const {
    const int64_t row = (int64_t{blockIdx.x} * Config::k_block_size) + threadIdx.x;
    for (int which = 0; row < rows && which < quantiles.count; ++which) {
      output[(which * output_pitch) + row] = scalar::quantile_of_sorted<typename Config::Result>(
          input + (row * quantiles.length), quantiles, which);
    }
  }
};

}  // namespace weft::impl::cuda::device
