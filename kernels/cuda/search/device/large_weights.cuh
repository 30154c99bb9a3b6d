// Adds the large weights that a histogram has set aside.
#pragma once

#include "kernels/cuda/search/device/sample_bins.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct LargeWeights {
  using Index = typename Config::Index;
  static constexpr int k_batch_packets = SampleBins<Config>::k_batch_packets;
  static_assert(scalar::k_no_bin < 0);

  SampleBins<Config> samples;
  LargeWeightsParameters parameters;
  LargeValueAdder<Config::k_block_size> adder;

  WEFT_DEVICE_FUNCTION void run() const {
    adder.add_to(parameters.totals, [&](int64_t part, const auto& visit) {
      samples.with_reader([&](const auto& read) {
        const auto count = static_cast<Index>(samples.rows.parameters.packet_count);
        const Index step = static_cast<Index>(gridDim.x) * k_batch_packets;
        for (Index first = (static_cast<Index>(part) * k_batch_packets) + threadIdx.x;
             first < count; first += step) {
          read(first, [&](int /*item*/, auto bin, double weight) { visit(bin, weight); });
        }
      });
    });
  }
};

}  // namespace weft::impl::cuda::device
