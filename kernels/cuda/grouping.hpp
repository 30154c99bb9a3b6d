// The host's side of kernels/cuda/device/tile_groups.cuh and repeat_poll.cuh.
#pragma once

#include <bit>

#include "kernels/cuda/scratch_layout.hpp"

namespace weft::impl::cuda {

inline constexpr int k_grouping_threads = 512;
inline constexpr int k_most_ranges = k_grouping_threads;

inline constexpr int k_poll_blocks = 8;
inline constexpr int k_poll_slots = 1 << 13;
inline constexpr unsigned k_poll_shared_bytes = 4 * k_poll_slots;

// `votes` is the address of k_poll_blocks bytes, or 0.
inline void add_repeat_poll(Parameters& parameters, int64_t votes, int64_t most_repeats) {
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

}  // namespace weft::impl::cuda
