// Counts samples that a poll finds scattered over more bins than shared memory holds. They are
// grouped by ranges of bins that it does hold, and each range is counted there.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/device/repeat_poll.cuh"
#include "kernels/cuda/device/sample_bins.cuh"
#include "kernels/cuda/device/tile_groups.cuh"

namespace weft::impl::device {

// A tile is one batch of packets.
template <class Config>
struct GroupedHistogram {
  using Index = typename Config::Index;
  using Groups = TileGroups<Config>;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_range_bins = 1 << Config::k_range_bits;
  static constexpr int k_batch_packets = SampleBins<Config>::k_batch_packets;
  static constexpr int k_team = 8;  // the lanes that share a run
  static_assert(k_items == Config::k_unroll * Config::k_width);

  SampleBins<Config> samples;
  RepeatPoll poll;
  Groups groups;
  int64_t first_tile;               // of those that this launch groups
  GlobalPtr<uint16_t> offsets;      // grouped: each bin, counted from the start of its range
  GlobalPtr<uint32_t> range_sizes;  // in samples; they start as zeros
  int64_t share_bits;               // a block counts about 2^share_bits samples
  GlobalPtr<uint64_t> totals;

  WEFT_DEVICE_FUNCTION void sample() const {
    int bins[k_items];
    read_tile((samples.rows.packet_count - 1) / k_batch_packets * blockIdx.x / k_poll_blocks, bins);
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
    groups.arrange(places);
    groups.write(places, [&](int i) { return bins[i] & (k_range_bins - 1); }, offsets);
    if (const int range = sorting::thread(); range < groups.ranges) {
      const auto run = groups.run_of(blockIdx.x, range);
      atomic_add(range_sizes + range, static_cast<uint32_t>(run.last - run.first));
    }
  }

  // Each range gets blocks in proportion to its samples, and their warps take its runs in turn.
  WEFT_DEVICE_FUNCTION void count() const {
    if (!poll.found_scattered()) {
      return;
    }
    int block = blockIdx.x;
    for (int range = 0; range < groups.ranges; ++range) {
      const auto blocks =
          static_cast<int>((range_sizes[range] + (1U << share_bits) - 1) >> share_bits);
      if (block < blocks) {
        count_range(range, block, blocks);
        return;
      }
      block -= blocks;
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

  WEFT_DEVICE_FUNCTION void count_range(int range, int block, int blocks) const {
    const SharedPtr<uint32_t> counts = dynamic_shared<uint32_t>();
    for (int bin = sorting::thread(); bin < k_range_bins; bin += k_threads) {
      counts[bin] = 0;
    }
    __syncthreads();
    constexpr int k_teams = k_threads / k_team;
    for (int tile = block + (sorting::thread() / k_team * blocks); tile < groups.tiles;
         tile += k_teams * blocks) {
      count_run(groups.run_of(tile, range), offsets + (int64_t{tile} * Groups::k_tile), counts);
    }
    __syncthreads();
    for (int bin = sorting::thread(); bin < k_range_bins; bin += k_threads) {
      if (counts[bin] != 0) {
        atomic_add(totals + ((range * k_range_bins) + bin), uint64_t{counts[bin]});
      }
    }
  }

  // A team of lanes reads the aligned pieces that cover a run.
  static WEFT_DEVICE_FUNCTION void count_run(typename Groups::Run run, GlobalPtr<uint16_t> tile,
                                             SharedPtr<uint32_t> counts) {
    constexpr int k_piece = 8;
    constexpr int k_unroll = 3;
    struct alignas(16) Piece {
      uint16_t bins[k_piece];
    };
    for (int first = (run.first & -k_piece) + (sorting::thread() % k_team * k_piece);
         first < run.last; first += k_unroll * k_team * k_piece) {
      Piece pieces[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (const int start = first + (i * k_team * k_piece); start < run.last) {
          pieces[i] = load_read_only((tile + start).template as<Piece>());
        }
      }
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        const int start = first + (i * k_team * k_piece);
        if (start < run.last) {
#pragma unroll
          for (int j = 0; j < k_piece; ++j) {
            if (start + j >= run.first && start + j < run.last) {
              atomic_add(counts + pieces[i].bins[j], 1U);
            }
          }
        }
      }
    }
  }
};

}  // namespace weft::impl::device
