// The host's side of kernels/cuda/index/device/tile_groups.cuh, range_shares.cuh and
// locality_sample.cuh.
#pragma once

#include <bit>

#include "kernels/cuda/launch/scratch_layout.hpp"

namespace weft::impl::cuda {

inline constexpr int k_grouping_threads = 512;
inline constexpr int k_most_ranges = k_grouping_threads;

inline constexpr int k_poll_blocks = 8;
inline constexpr int k_poll_slots = 1 << 13;
inline constexpr unsigned k_poll_shared_bytes = 4 * k_poll_slots;

// `votes` is the address of k_poll_blocks bytes, or 0.
inline void add_repeat_poll(ParameterList& parameters, int64_t votes, int64_t most_repeats) {
  parameters.add(votes);
  parameters.add(most_repeats);
}

struct TileGroups {
  int items;  // of a thread
  int64_t tiles;
  int64_t ranges;
  int range_bits;

  [[nodiscard]] int tile_size() const { return items * k_grouping_threads; }
  // With those that fill up the last tile.
  [[nodiscard]] int64_t item_count() const { return tiles * tile_size(); }
  [[nodiscard]] int64_t bounds_nbytes() const { return tiles * (ranges + 1) * 2; }

  void add_to(KernelPlan& plan, int64_t bounds) const {
    plan.spec.block_size = k_grouping_threads;
    plan.spec.least_blocks = 2;
    plan.spec.settings.push_back({"items", items});
    const auto copies = std::min<uint64_t>(k_most_ranges / ranges, 32);
    for (const int64_t word : {bounds, tiles, ranges, int64_t{range_bits},
                               static_cast<int64_t>(std::bit_width(copies)) - 1}) {
      plan.parameters.add(word);
    }
  }
};

// Groups a list by ranges that shared memory holds, in rounds, which bound the scratch memory.
class RangeRounds {
 public:
  // Every GPU's shared memory holds a range, at 4 bytes a place.
  static constexpr int k_range_bits = 14;
  static constexpr unsigned k_range_bytes = 4U << k_range_bits;
  static constexpr int k_offset_size = 2;  // of a place in its range
  static constexpr int k_items = 16;       // of a thread
  static constexpr int k_tile = k_items * k_grouping_threads;
  static constexpr int64_t k_most_places = int64_t{k_most_ranges} << k_range_bits;

  // It takes memory that must start as zeros, and then other memory.
  RangeRounds(int64_t items, int64_t places, int multiprocessors, ScratchLayout& scratch)
      : tiles_(ceil_divide(items, k_tile)),
        count_(ceil_divide(tiles_, k_most_round_tiles)),
        largest_{k_items, ceil_divide(tiles_, count_), ceil_divide(places, 1 << k_range_bits),
                 k_range_bits},
        // A block's share must outweigh the clearing and the emptying of its range.
        share_(static_cast<int64_t>(std::bit_floor(std::max<uint64_t>(
            largest_.item_count() / (int64_t{k_shares} * multiprocessors), 4 << k_range_bits)))),
        range_sizes_(scratch.take_zeroed(count_ * largest_.ranges * 4)),
        bounds_(scratch.take(largest_.bounds_nbytes())) {}

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t items_in_round() const { return largest_.item_count(); }

  // Adds RangeShares and the round's first tile. Also sets the launches of the first three passes,
  // which sample, group items of up to `item_size` bytes, and take the shares.
  void add_to(KernelPlan& plan, int64_t round, int item_size) const {
    const int64_t first_tile = round * largest_.tiles;
    TileGroups groups = largest_;
    groups.tiles = std::min(largest_.tiles, tiles_ - first_tile);
    groups.add_to(plan, bounds_);
    plan.spec.settings.push_back({"range_bits", k_range_bits});
    plan.parameters.add(range_sizes_ + (round * groups.ranges * 4));
    plan.parameters.add(std::countr_zero(static_cast<uint64_t>(share_)));
    plan.parameters.add(first_tile);
    plan.blocks = {round == 0 ? k_poll_blocks : 0, groups.tiles,
                   (groups.item_count() / share_) + groups.ranges};
    plan.shared_bytes = {k_poll_shared_bytes, static_cast<unsigned>(k_tile * item_size),
                         k_range_bytes};
  }

 private:
  static constexpr int k_most_round_tiles = 16384;
  static constexpr int k_shares = 4;  // for each multiprocessor

  int64_t tiles_;
  int64_t count_;
  TileGroups largest_;
  int64_t share_;
  int64_t range_sizes_;
  int64_t bounds_;
};

}  // namespace weft::impl::cuda
