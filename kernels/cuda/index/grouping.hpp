// The host's side of kernels/cuda/index/device/tile_groups.cuh, range_shares.cuh and
// locality_sample.cuh.
#pragma once

#include <bit>

#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"
#include "kernels/cuda/launch/scratch_layout.hpp"

namespace weft::impl::cuda {

// Each has a thread to count it.
inline constexpr int k_most_ranges = index_tuning::k_grouping_threads;

inline constexpr unsigned k_sample_shared_bytes = sizeof(uint32_t) * index_tuning::k_sample_slots;

struct TileGroups {
  int items;  // of a thread
  int64_t tiles;
  int64_t ranges;
  int range_bits;

  [[nodiscard]] int tile_size() const { return items * index_tuning::k_grouping_threads; }
  // With those that fill up the last tile.
  [[nodiscard]] int64_t item_count() const { return tiles * tile_size(); }
  [[nodiscard]] int64_t bounds_nbytes() const {
    return tiles * (ranges + 1) * int64_t{sizeof(uint16_t)};
  }

  void add_to(KernelPlan& plan, AnyAddress bounds) const {
    plan.spec.block_size = index_tuning::k_grouping_threads;
    plan.spec.least_blocks = index_tuning::k_grouping_blocks;
    plan.spec.settings.push_back({"items", items});
    const auto copies = std::min<uint64_t>(k_most_ranges / ranges, k_warp_size);
    plan.parameters.add(
        TileGroupsParameters{.bounds = bounds,
                             .tiles = tiles,
                             .ranges = ranges,
                             .range_bits = range_bits,
                             .copy_bits = std::countr_zero(std::bit_floor(copies))});
  }
};

// Groups a list by ranges that shared memory holds, in rounds, which bound the scratch memory. An
// item of a round takes 2 bytes of that, beside its value.
class RangeRounds {
 public:
  static constexpr int k_offset_size = sizeof(uint16_t);  // of a slot in its range
  static constexpr int64_t k_most_slots = int64_t{k_most_ranges} * index_tuning::k_range_slots;

  // It takes memory that must start as zeros, and then other memory.
  RangeRounds(int64_t items, int64_t slots, int multiprocessors, ScratchLayout& scratch)
      : tiles_(ceil_divide(items, index_tuning::k_range_tile)),
        count_(ceil_divide(tiles_, index_tuning::k_most_round_tiles)),
        largest_{index_tuning::k_range_thread_items, ceil_divide(tiles_, count_),
                 ceil_divide(slots, index_tuning::k_range_slots), index_tuning::k_range_bits},
        share_(static_cast<int64_t>(std::bit_floor(std::max<uint64_t>(
            largest_.item_count() / (int64_t{index_tuning::k_range_shares} * multiprocessors),
            index_tuning::k_least_share_items)))),
        range_sizes_(scratch.take_zeroed(count_ * largest_.ranges * int64_t{sizeof(uint32_t)})),
        bounds_(scratch.take(largest_.bounds_nbytes())),
        votes_(scratch.take(k_sampling_blocks)),
        offsets_(scratch.take(items_in_round() * k_offset_size)) {}

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t items_in_round() const { return largest_.item_count(); }
  // Of the sample that the first round takes.
  [[nodiscard]] AnyAddress votes() const { return votes_; }

  // Adds RangeShares. Also sets the launches of the first three passes, which sample, group items
  // of up to `item_size` bytes, and take the shares.
  void add_to(KernelPlan& plan, int64_t round, int item_size, int most_repeats) const {
    const int64_t first_tile = round * largest_.tiles;
    TileGroups groups = largest_;
    groups.tiles = std::min(largest_.tiles, tiles_ - first_tile);
    plan.parameters.add(LocalitySampleParameters{.votes = votes_, .most_repeats = most_repeats});
    groups.add_to(plan, bounds_);
    plan.parameters.add(
        RangeSharesParameters{.range_sizes = range_sizes_ + (round * groups.ranges),
                              .share_bits = std::countr_zero(static_cast<uint64_t>(share_)),
                              .first_tile = first_tile,
                              .offsets = offsets_});
    plan.blocks = {round == 0 ? k_sampling_blocks : 0, groups.tiles,
                   (groups.item_count() / share_) + groups.ranges};
    plan.shared_bytes = {k_sample_shared_bytes,
                         static_cast<unsigned>(groups.tile_size() * item_size),
                         k_range_total_size * index_tuning::k_range_slots};
  }

 private:
  int64_t tiles_;
  int64_t count_;
  TileGroups largest_;
  int64_t share_;
  GlobalPtr<uint32_t> range_sizes_;
  AnyAddress bounds_;
  AnyAddress votes_;
  AnyAddress offsets_;
};

}  // namespace weft::impl::cuda
