// From the totals of a tile's lanes, to what precedes each in the tile. A row where a scan
// restarts is a head.
#pragma once

#include "kernels/cuda/scan/device/shared_tile.cuh"
#include "kernels/cuda/scan/device/warp_scan.cuh"

namespace weft::impl::cuda::device {

// The state of the rows before some point, back to a head or else to the start of the tile.
template <class Fold>
struct Prefix {
  typename Fold::State state = Fold::identity();
  bool reaches_head = false;

  WEFT_DEVICE_FUNCTION typename Fold::State continuing(typename Fold::State earlier) const {
    return reaches_head ? state : Fold::merge(earlier, state);
  }

  // With more rows, whose state since their last head is `later`.
  WEFT_DEVICE_FUNCTION Prefix then(typename Fold::State later, bool has_head) const {
    return has_head ? Prefix{later, true} : Prefix{Fold::merge(state, later), reaches_head};
  }
};

// It lives in shared memory.
template <class Config, class Fold>
struct LaneScan {
  using Shape = TileShape<Config>;
  using State = typename Fold::State;
  using Prefix = device::Prefix<Fold>;
  static constexpr int k_columns = Shape::k_columns;
  // A band is the lanes of one warp, or one lane of several warps.
  static constexpr int k_band_lanes = k_columns < k_warp_threads ? k_warp_threads / k_columns : 1;
  static constexpr int k_bands = Shape::k_lanes / k_band_lanes;

  State band_totals[k_bands][k_columns];
  bool band_has_head[k_bands];

  // Every thread calls it, with its total since its last head.
  WEFT_DEVICE_FUNCTION Prefix scan(State total, bool has_head) {
    if constexpr (Shape::k_lanes == 1) {
      return {};
    }
    const int band = Shape::own_lane() / k_band_lanes;
    const int lane = Shape::own_lane() % k_band_lanes;
    Prefix in_band;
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

 private:
  WEFT_DEVICE_FUNCTION Prefix merge_bands(int count) const {
    constexpr int k_unrolled = sizeof(State) > 8 ? 1 : k_bands;
    Prefix prefix;
#pragma unroll k_unrolled
    for (int band = 0; band < (k_unrolled > 1 ? k_bands - 1 : count); ++band) {
      if (band < count) {
        prefix = prefix.then(band_totals[band][Shape::own_column()], band_has_head[band]);
      }
    }
    return prefix;
  }
};

}  // namespace weft::impl::cuda::device
