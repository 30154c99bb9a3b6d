// A histogram by privatisation. Each block tallies its share of the samples in shared memory, in
// one of the ways in tallies.cuh, and then adds that to the totals, which start at zero. It is
// fastest while all bins fit there, at 4 bytes a bin, or 8 with weights.
#pragma once

#include "kernels/cuda/index/device/locality_sample.cuh"
#include "kernels/cuda/search/device/sample_bins.cuh"
#include "kernels/cuda/search/device/tallies.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct Histogram {
  using Index = typename Config::Index;
  static constexpr int k_batch_packets = SampleBins<Config>::k_batch_packets;

  SampleBins<Config> samples;
  TallyPlace<Config> place;
  LocalitySample locality;  // scattered samples are left to grouped_histogram.cuh

  WEFT_DEVICE_FUNCTION void build_guide() const { samples.build_guide(); }

  WEFT_DEVICE_FUNCTION void run() const {
    samples.check_edges();
    if (!Config::k_fits_shared && locality.found_scattered()) {
      return;
    }
    auto tally = start_tally(place);
    __syncthreads();
    samples.with_reader([&](const auto& read) {
      const auto count = static_cast<Index>(samples.rows.parameters.packet_count);
      const Index step = static_cast<Index>(gridDim.x) * k_batch_packets;
      for (Index first = (static_cast<Index>(blockIdx.x) * k_batch_packets) + threadIdx.x;
           first < count; first += step) {
        read(first, [&](int /*item*/, auto bin, auto amount) { tally.add(bin, amount); });
      }
      tally.finish_thread();
    });
    tally.add_to_totals();
  }

  // A thread for each bin.
  WEFT_DEVICE_FUNCTION void spread_bits() const {
    if constexpr (static_cast<Tally>(Config::k_tally) == Tally::presence) {
      if (const int bin = (blockIdx.x * Config::k_block_size) + threadIdx.x; bin < place.bins) {
        place.typed_totals()[bin] = (place.bits[bin / 32] >> (bin % 32)) & 1U;
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
