// From the totals of a tile's lanes, to what precedes each in the tile. A row where a scan
// restarts, at the start of a line or a segment, is a head.
#pragma once

#include "kernels/cuda/device/scan_cells.cuh"
#include "kernels/cuda/device/warp_scan.cuh"

namespace weft::impl::device {

// It lives in shared memory.
template <class Config, class Fold>
struct LaneScan {
  using Shape = TileShape<Config>;
  using State = typename Fold::State;
  static constexpr int k_columns = Shape::k_columns;
  // A band is the lanes of one warp, or one lane of several warps.
  static constexpr int k_band_lanes = k_columns < k_warp_threads ? k_warp_threads / k_columns : 1;
  static constexpr int k_bands = Shape::k_lanes / k_band_lanes;

  State band_totals[k_bands][k_columns];
  bool band_has_head[k_bands];

  // The state of the rows before some point, back to a head or else to the start of the tile.
  struct Prefix {
    State state;
    bool reaches_head;

    WEFT_DEVICE_FUNCTION State continuing(State earlier) const {
      return reaches_head ? state : Fold::merge(earlier, state);
    }
  };

  // Every thread calls it, with its total since its last head.
  WEFT_DEVICE_FUNCTION Prefix scan(State total, bool has_head) {
    const int band = Shape::own_lane() / k_band_lanes;
    const int lane = Shape::own_lane() % k_band_lanes;
    Prefix in_band{scalar::neutral<Fold>(), false};
    if constexpr (k_band_lanes > 1) {
      const uint32_t with_heads = __ballot_sync(~0U, has_head);
      const uint32_t so_far = with_heads & (~0U >> (31 - (threadIdx.x % k_warp_threads)));
      const int head_lane = so_far != 0 ? (31 - __clz(so_far)) / k_columns : 0;
      total = scan_warp<Fold, k_columns>(total, head_lane * k_columns);
      const State below = from_thread_below(total, k_columns);
      if (lane > 0) {
        in_band = {below, (with_heads & ((1U << (lane * k_columns)) - 1)) != 0};
      }
      has_head = with_heads != 0;
    }
    if (lane == k_band_lanes - 1) {
      band_totals[band][Shape::own_column()] = total;
      if (Shape::own_column() == 0) {
        band_has_head[band] = has_head;
      }
    }
    __syncthreads();
    const Prefix bands = merge_bands(band);
    return in_band.reaches_head
               ? in_band
               : Prefix{Fold::merge(bands.state, in_band.state), bands.reaches_head};
  }

  // After scan(): what precedes the tile's end.
  WEFT_DEVICE_FUNCTION Prefix whole() const { return merge_bands(k_bands); }

 private:
  WEFT_DEVICE_FUNCTION Prefix merge_bands(int count) const {
    constexpr int k_unrolled = sizeof(State) > 8 ? 1 : k_bands;
    Prefix prefix{scalar::neutral<Fold>(), false};
#pragma unroll k_unrolled
    for (int band = 0; band < k_bands; ++band) {
      if (band < count) {
        const State total = band_totals[band][Shape::own_column()];
        prefix = band_has_head[band]
                     ? Prefix{total, true}
                     : Prefix{Fold::merge(prefix.state, total), prefix.reaches_head};
      }
    }
    return prefix;
  }
};

}  // namespace weft::impl::device
