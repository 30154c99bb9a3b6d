// The states that the tiles of a segmented reduction leave for segments that cross them, and a tree
// over those, so that a long segment is a few nodes. Each array has a state for every column.
#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::cuda::device {

template <class Fold>
struct TileTotals {
  using State = typename Fold::State;
  static constexpr int k_levels = 3;
  static constexpr int k_radix = 32;

  GlobalPtr<State> heads;  // of each tile, up to its first cut
  // Level 0 has each tile's state since its last cut. A node above merges k_radix from below.
  GlobalPtr<State> levels[k_levels];
  int64_t columns;

  WEFT_DEVICE_FUNCTION void build(int level, int64_t node, int64_t column) const {
    levels[level][(node * columns) + column] =
        merge_nodes(level - 1, node * k_radix, (node + 1) * k_radix, column);
  }

  // The state of the tiles from `first` up to `end`, if only the first has a cut.
  WEFT_DEVICE_FUNCTION State merge_tiles(int64_t first, int64_t end, int64_t column) const {
    State state = Fold::identity();
#pragma unroll 1
    for (int level = 0; first < end; ++level) {
      const int64_t rounded_up = (first + k_radix - 1) / k_radix * k_radix;
      const int64_t low = level + 1 < k_levels ? least(rounded_up, end) : end;
      const int64_t high = low < end ? end / k_radix * k_radix : end;
      state = Fold::merge(state, Fold::merge(merge_nodes(level, first, low, column),
                                             merge_nodes(level, high, end, column)));
      first = low / k_radix;
      end = high / k_radix;
    }
    return state;
  }

  WEFT_DEVICE_FUNCTION State merge_nodes(int level, int64_t first, int64_t end,
                                         int64_t column) const {
    constexpr int k_batch = sizeof(State) > 8 ? 2 : 8;
    State state = Fold::identity();
#pragma unroll 1
    for (; first < end; first += k_batch) {
      State batch = Fold::identity();
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        const State node = levels[level][(least(first + i, end - 1) * columns) + column];
        batch = Fold::merge(batch, first + i < end ? node : Fold::identity());
      }
      state = Fold::merge(state, batch);
    }
    return state;
  }
};

}  // namespace weft::impl::cuda::device
