// The states that the tiles of a segmented reduction leave for segments that cross them, and a tree
// over those, so that a long segment is a few nodes.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/scan/device/parameters.hpp"
#include "kernels/cuda/scan/tuning.hpp"

namespace weft::impl::cuda::device {

template <class Fold>
struct TileTotals : TileTotalsParameters {
  using State = typename Fold::State;
  static constexpr int k_radix = 1 << k_totals_radix_bits;

  WEFT_DEVICE_FUNCTION GlobalPtr<State> head_states() const { return heads.as<State>(); }
  WEFT_DEVICE_FUNCTION GlobalPtr<State> states_of(int level) const {
    return levels[level].template as<State>();
  }

  WEFT_DEVICE_FUNCTION void build(int level, int64_t node, int64_t column) const {
    states_of(level)[(node * columns) + column] =
        merge_nodes(level - 1, node * k_radix, (node + 1) * k_radix, column);
  }

  // The state of the tiles from `first` up to `end`, if only the first has a boundary.
  WEFT_DEVICE_FUNCTION State merge_tiles(int64_t first, int64_t end, int64_t column) const {
    State state = Fold::identity();
#pragma unroll 1
    for (int level = 0; first < end; ++level) {
      const int64_t rounded_up = (first + k_radix - 1) / k_radix * k_radix;
      const int64_t low = level + 1 < k_totals_levels ? least(rounded_up, end) : end;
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
    constexpr int k_batch = sizeof(State) > scan_tuning::k_narrow_state_bytes
                                ? scan_tuning::k_merged_wide_nodes
                                : scan_tuning::k_merged_narrow_nodes;
    State state = Fold::identity();
#pragma unroll 1
    for (; first < end; first += k_batch) {
      State batch = Fold::identity();
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        const State node = states_of(level)[(least(first + i, end - 1) * columns) + column];
        batch = Fold::merge(batch, first + i < end ? node : Fold::identity());
      }
      state = Fold::merge(state, batch);
    }
    return state;
  }
};

}  // namespace weft::impl::cuda::device
