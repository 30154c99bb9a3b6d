// Counts samples that are scattered over more bins than shared memory holds, by ranges of bins as
// kernels/cuda/index/device/range_shares.cuh says. Other samples are left to histogram.cuh.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/index/device/range_shares.cuh"
#include "kernels/cuda/search/device/sample_bins.cuh"

namespace weft::impl::cuda::device {

// A tile is one batch of packets.
template <class Config>
struct GroupedHistogram {
  using Index = typename Config::Index;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_batch_packets = SampleBins<Config>::k_batch_packets;
  static_assert(k_items == Config::k_unroll * Config::k_width);

  SampleBins<Config> samples;
  RangeShares<Config> shares;
  GroupedHistogramParameters parameters;

  WEFT_DEVICE_FUNCTION void sample() const {
    int bins[k_items];
    read_tile((samples.rows.parameters.packet_count - 1) / k_batch_packets * blockIdx.x /
                  k_sampling_blocks,
              bins);
    uint32_t places[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      places[i] = bins[i];
    }
    shares.locality.vote(places);
  }

  WEFT_DEVICE_FUNCTION void group() const {
    if (!shares.locality.found_scattered()) {
      return;
    }
    int bins[k_items];
    read_tile(shares.own_tile(), bins);
    int places[k_items];
    static_assert(scalar::k_no_bin == -1);
    shares.group(bins, places);
    shares.note_tile();
  }

  WEFT_DEVICE_FUNCTION void count() const {
    constexpr int k_piece = k_widest_access / sizeof(uint16_t);
    shares.template combine<Combine::add, uint32_t, k_piece>(
        [](int64_t /*first*/) { return Ones(); },
        [&](int bin, uint32_t total) { atomic_add(parameters.totals + bin, uint64_t{total}); });
  }

 private:
  struct Ones {
    WEFT_DEVICE_FUNCTION uint32_t operator[](int /*item*/) const { return 1; }
  };

  WEFT_DEVICE_FUNCTION void read_tile(int64_t tile, int (&bins)[k_items]) const {
#pragma unroll
    for (int& bin : bins) {
      bin = scalar::k_no_bin;
    }
    samples.with_reader([&](const auto& read) {
      read((static_cast<Index>(tile) * k_batch_packets) + sorting::thread(),
           [&](int item, int bin, auto /*amount*/) { bins[item] = bin; });
    });
  }
};

}  // namespace weft::impl::cuda::device
