// Counts samples that a poll finds scattered over more bins than shared memory holds. They are
// grouped by ranges of bins that it does hold, and each range is counted there.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/index/device/locality_sample.cuh"
#include "kernels/cuda/index/device/range_shares.cuh"
#include "kernels/cuda/search/device/sample_bins.cuh"

namespace weft::impl::cuda::device {

// A tile is one batch of packets.
template <class Config>
struct GroupedHistogram {
  using Index = typename Config::Index;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_range_bins = 1 << Config::k_range_bits;
  static constexpr int k_batch_packets = SampleBins<Config>::k_batch_packets;
  static_assert(k_items == Config::k_unroll * Config::k_width);

  SampleBins<Config> samples;
  RepeatPoll poll;
  RangeShares<Config> shares;
  int64_t first_tile;           // of those that this launch groups
  GlobalPtr<uint16_t> offsets;  // grouped: each bin, counted from the start of its range
  GlobalPtr<uint64_t> totals;

  WEFT_DEVICE_FUNCTION void sample() const {
    int bins[k_items];
    read_tile(
        (samples.rows.parameters.packet_count - 1) / k_batch_packets * blockIdx.x / k_poll_blocks,
        bins);
    uint32_t places[k_items];
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      places[i] = bins[i];
    }
    poll.vote(places);
  }

  WEFT_DEVICE_FUNCTION void group() const {
    if (!poll.found_scattered()) {
      return;
    }
    int bins[k_items];
    read_tile(first_tile + blockIdx.x, bins);
    int places[k_items];
    static_assert(scalar::k_no_bin >> Config::k_range_bits == k_no_range);
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      places[i] = bins[i] >> Config::k_range_bits;
    }
    shares.groups.arrange(places);
    shares.groups.write(places, [&](int i) { return bins[i] & (k_range_bins - 1); }, offsets);
    shares.note_tile();
  }

  WEFT_DEVICE_FUNCTION void count() const {
    if (!poll.found_scattered()) {
      return;
    }
    if (const auto share = shares.own_share(); share.exists()) {
      count_share(share);
    }
  }

 private:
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

  WEFT_DEVICE_FUNCTION void count_share(typename RangeShares<Config>::Share share) const {
    const SharedPtr<uint32_t> counts = dynamic_shared<uint32_t>();
    for (int bin = sorting::thread(); bin < k_range_bins; bin += k_threads) {
      counts[bin] = 0;
    }
    __syncthreads();
    constexpr int k_piece = 8;
    using Bins = Piece<uint16_t, k_piece>;
    shares.template for_each_item<k_piece>(
        share, [&](int64_t first) { return Bins::at(offsets + first); },
        [&](const Bins& bins, int i) { atomic_add(counts + bins.items[i], 1U); });
    __syncthreads();
    for (int bin = sorting::thread(); bin < k_range_bins; bin += k_threads) {
      if (counts[bin] != 0) {
        atomic_add(totals + ((share.range * k_range_bins) + bin), uint64_t{counts[bin]});
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
