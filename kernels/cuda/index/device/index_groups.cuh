// What the gathers and scatters of grouped_indexing.cuh share.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/index/device/locality_sample.cuh"
#include "kernels/cuda/index/device/locator.cuh"
#include "kernels/cuda/index/device/tile_groups.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct IndexGroups {
  using Index = typename Config::Index;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_batches = k_items / k_unroll;  // in a tile

  static constexpr int k_ticket_spacing =
      index_tuning::k_ticket_bytes / (k_threads / k_warp_size) / sizeof(uint32_t);

  LocalitySample locality;
  TileGroups<Config> groups;
  IndexGroupsParameters parameters;

  // A block samples a section of about as many indices as the cache has lines. It takes short runs
  // from all over the section, so as to see both neighbours that share a line and distant ones.
  WEFT_DEVICE_FUNCTION void sample(const Locator<Config>& locator, int element_size) const {
    constexpr int k_spread = index_tuning::k_sample_spread;
    constexpr int k_section = k_spread * k_threads * k_items;
    const auto start = static_cast<Index>(
        blockIdx.x * (max(locator.count() - k_section, int64_t{0}) / (k_sampling_blocks - 1)));
    uint32_t lines[k_items];
#pragma unroll
    for (int batch = 0; batch < k_batches; ++batch) {
      const auto sampled = [&](int i) {
        const int run = ((((batch * k_unroll) + i) * k_threads) + sorting::thread()) / k_warp_size;
        const auto place =
            static_cast<int>(LocalitySample::scrambled(run * run) / (~0U / k_spread));
        return start + (((run * k_spread) + place) * k_warp_size) + sorting::lane();
      };
      Location<Index> at[k_unroll];
      locator.locate_each(sampled, at);
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        lines[(batch * k_unroll) + i] =
            slot_of(at[i]) / (index_tuning::k_cache_line_bytes / element_size);
      }
    }
    locality.vote(lines);
    if (blockIdx.x == 0 && sorting::lane() == 0) {
      parameters.tickets[sorting::warp() * k_ticket_spacing] = 0;
    }
  }

  // Calls visit(first, locations) for a thread's elements of the block's tile, k_unroll at a time.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION void for_each_batch(const Locator<Config>& locator,
                                                  const Visit& visit) {
    bool met_bad_index = false;
#pragma unroll
    for (int first = 0; first < k_items; first += k_unroll) {
      Location<Index> at[k_unroll];
      met_bad_index |= locator.locate_each([&](int i) { return number_of(first + i); }, at);
      visit(first, at);
    }
    locator.report(met_bad_index, static_cast<Index>(blockIdx.x) * (k_items / k_unroll));
  }

  // Gives the range of each location, and its offset from the start of that.
  WEFT_DEVICE_FUNCTION void split(const Location<Index>* at, int* ranges, uint32_t* offsets) const {
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      const auto slot = slot_of(at[i]);
      ranges[i] = at[i].is_good() ? static_cast<int>(slot >> groups.range_bits) : k_no_range;
      offsets[i] = static_cast<uint32_t>(slot) & ((1U << groups.range_bits) - 1);
    }
  }

  // In the list, of a thread's i-th element of a tile.
  static WEFT_DEVICE_FUNCTION Index number_of(int i, Index tile = blockIdx.x) {
    return (((tile * k_items) + i) * k_threads) + sorting::thread();
  }

  // Some of a run's items, for one thread.
  struct Share {
    static constexpr int k_most = index_tuning::k_sweeping_unroll;

    int64_t first_slot;  // of the range
    int64_t first;
    int left;  // in the run, from `first` on
    int step;

    template <class Visit>
    WEFT_DEVICE_FUNCTION void each(const Visit& visit) const {
#pragma unroll
      for (int i = 0; i < k_most; ++i) {
        if (i * step < left) {
          visit(i, first + (i * step));
        }
      }
    }
  };

  // Deals out the runs in the order of their ranges. With fixed shares some warps would get whole
  // ranges ahead, so they draw tickets; from several counters, as one could not serve them all.
  //
  // Each thread calls begin(range, worker, workers) for a run, and then serve(share) until it is
  // done. Over all runs of a range, `worker` counts from 0 to `workers` - 1.
  template <class Serve, class Begin>
  WEFT_DEVICE_FUNCTION void sweep(const Serve& serve, const Begin& begin) const {
    const auto draw_ticket = [&] {
      return sorting::lane() == 0
                 ? atomic_add(parameters.tickets + (sorting::warp() * k_ticket_spacing), 1U)
                 : 0;
    };
    const int team_size = 1 << parameters.team_bits;
    int range = 0;
    int64_t earlier_runs = 0;
    for (uint32_t next = draw_ticket();;) {
      const int64_t worker =
          (int64_t{__shfl_sync(sorting::k_whole_warp, next, 0)} * k_threads) + sorting::thread();
      if ((worker - sorting::lane()) >> parameters.team_bits >= groups.ranges * groups.tiles) {
        return;
      }
      next = draw_ticket();
      while ((worker >> parameters.team_bits) - earlier_runs >= groups.tiles) {
        earlier_runs += groups.tiles;
        ++range;
      }
      if (range >= groups.ranges) {
        continue;
      }
      const int64_t tile = (worker >> parameters.team_bits) - earlier_runs;
      const auto run = groups.run_of(tile, range);
      const int member = static_cast<int>(worker) & (team_size - 1);
      begin(range, (tile * team_size) + member, groups.tiles * team_size);
      for (int first = run.first + member; first < run.last; first += Share::k_most * team_size) {
        serve(Share{int64_t{range} << groups.range_bits,
                    (tile * TileGroups<Config>::k_tile) + first, run.last - first, team_size});
      }
    }
  }

 private:
  WEFT_DEVICE_FUNCTION scalar::Bits<Index> slot_of(const Location<Index>& at) const {
    return at.in_table - static_cast<Index>(parameters.lowest_offset);
  }
};

}  // namespace weft::impl::cuda::device
