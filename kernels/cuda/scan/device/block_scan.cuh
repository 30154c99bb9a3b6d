// A segmented block scan: from the totals of a tile's threads, to what precedes each in the tile.
// Warps scan by shuffles, and their totals meet in shared memory.
#pragma once

#include "kernels/cuda/scan/device/shared_tile.cuh"
#include "kernels/cuda/scan/device/warp_scan.cuh"
#include "kernels/cuda/scan/tuning.hpp"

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
struct BlockScan {
  using Shape = TileShape<Config>;
  using State = typename Fold::State;
  using Prefix = device::Prefix<Fold>;
  static constexpr int k_columns = Shape::k_columns;
  // A warp row is the thread rows of one warp, or one thread row of several warps.
  static constexpr int k_rows_in_warp = k_columns < k_warp_size ? k_warp_size / k_columns : 1;
  static constexpr int k_warp_rows = Shape::k_thread_rows / k_rows_in_warp;

  State warp_totals[k_warp_rows][k_columns];
  bool warp_has_head[k_warp_rows];

  // Every thread calls it, with its total since its last head.
  WEFT_DEVICE_FUNCTION Prefix scan(State total, bool has_head) {
    if constexpr (Shape::k_thread_rows == 1) {
      return {};
    }
    const int warp_row = Shape::own_thread_row() / k_rows_in_warp;
    const int row_in_warp = Shape::own_thread_row() % k_rows_in_warp;
    Prefix in_warp;
    if constexpr (k_rows_in_warp > 1) {
      const uint32_t with_heads = __ballot_sync(~0U, has_head);
      const uint32_t so_far = with_heads & (~0U >> (31 - (threadIdx.x % k_warp_size)));
      const int head_row = so_far != 0 ? (31 - __clz(so_far)) / k_columns : 0;
      total = scan_warp<Fold, k_columns>(total, head_row * k_columns);
      const State below = from_thread_below(total, k_columns);
      if (row_in_warp > 0) {
        in_warp = {below, (with_heads & ((1U << (row_in_warp * k_columns)) - 1)) != 0};
      }
      has_head = with_heads != 0;
    }
    if (row_in_warp == k_rows_in_warp - 1) {
      warp_totals[warp_row][Shape::own_column()] = total;
      if (Shape::own_column() == 0) {
        warp_has_head[warp_row] = has_head;
      }
    }
    __syncthreads();
    const Prefix of_warps = merge_warps(warp_row);
    return in_warp.reaches_head
               ? in_warp
               : Prefix{Fold::merge(of_warps.state, in_warp.state), of_warps.reaches_head};
  }

 private:
  WEFT_DEVICE_FUNCTION Prefix merge_warps(int count) const {
    constexpr int k_unrolled = sizeof(State) > scan_tuning::k_narrow_state_bytes ? 1 : k_warp_rows;
    Prefix prefix;
#pragma unroll k_unrolled
    for (int warp_row = 0; warp_row < (k_unrolled > 1 ? k_warp_rows - 1 : count); ++warp_row) {
      if (warp_row < count) {
        prefix = prefix.then(warp_totals[warp_row][Shape::own_column()], warp_has_head[warp_row]);
      }
    }
    return prefix;
  }
};

}  // namespace weft::impl::cuda::device
