// Segment offsets as boundaries in a scan's lines, sorted into its tiles. Boundary i starts segment
// i. Bad offsets give wrong results, but every number that is used as an index is checked.
#pragma once

#include "kernels/cuda/device/prefetch.cuh"
#include "kernels/cuda/device/range_report.cuh"
#include "kernels/cuda/scan/device/parameters.hpp"
#include "kernels/cuda/scan/tuning.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cuda::device {

// The part of a segment that lies in one tile.
struct Piece {
  int64_t boundary;  // that ends the segment
  int start;         // rows of the tile
  int end;
};

template <class Config, int TileRows>
struct Boundaries : BoundaryParameters {
  using Offset = typename Config::Offset;

  // -1 for an offset outside the line.
  WEFT_DEVICE_FUNCTION int64_t operator[](int64_t boundary) const {
    const auto offset = static_cast<int64_t>(*address_of(boundary));
    if (static_cast<uint64_t>(offset) > static_cast<uint64_t>(length)) {
      return -1;
    }
    return Config::k_is_mirrored != 0 ? length - offset : offset;
  }

  WEFT_DEVICE_FUNCTION void raise_for(int64_t boundary) const {
    raise(report, *address_of(boundary), length);
  }

  // Where the segment that a boundary ends starts.
  WEFT_DEVICE_FUNCTION int64_t before(int64_t boundary) const {
    const int64_t start = boundary > 0 ? (*this)[boundary - 1] : 0;
    return start > 0 ? start : 0;
  }

  WEFT_DEVICE_FUNCTION void find_tile_starts(int64_t thread, int64_t threads) const {
    for (int64_t tile = thread; tile <= tiles; tile += threads) {
      next_boundaries[tile] = scalar::first_after(*this, tile * TileRows, 0, count);
    }
  }

  // Calls visit(piece) for the pieces of the tile at `first_row`, whose boundaries are those from
  // `low` up to `high`. Empty ones but the last may be left out. The work is shared among
  // `threads`.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void each_piece(int64_t first_row, int64_t low, int64_t high, int thread,
                                       int threads, const Visit& visit) const {
    // Good offsets are near the tile, so their low bits are enough.
    const auto row_at = [&](const Offset* offset) {
      return static_cast<unsigned>((Config::k_is_mirrored != 0 ? length - *offset : *offset) -
                                   first_row);
    };
    const bool by_rows = is_crowded(low, high);
    const int steps = by_rows ? TileRows : static_cast<int>(high - low);
#pragma unroll 1
    for (int step = thread; step <= steps; step += threads) {
      const bool is_last = step == steps;
      int64_t boundary = low + step;
      if (by_rows) {
        boundary = is_last
                       ? high
                       : least(scalar::first_after(*this, first_row + step, low, high), high - 1);
      }
      const Offset* offset = address_of(boundary);
      const unsigned start = boundary > low ? row_at(offset - stride) : 0;
      const unsigned end = is_last ? TileRows : row_at(offset);
      if (end <= TileRows && (!by_rows || is_last || end == step + 1)) {
        visit(Piece{boundary, static_cast<int>(least(start, end)), static_cast<int>(end)});
      }
    }
  }

  // Brings into the cache what a block's each_piece() will read.
  WEFT_DEVICE_FUNCTION void prefetch_tile(int64_t low, int64_t high) const {
    constexpr int k_step = scan_tuning::k_offset_prefetch_bytes / sizeof(Offset);
    const int steps = is_crowded(low, high) ? 0 : static_cast<int>(high - low);
#pragma unroll 1
    for (int step = threadIdx.x * k_step; step < steps; step += k_block_size * k_step) {
      prefetch(address_of(low + step));
    }
  }

 private:
  static WEFT_DEVICE_FUNCTION bool is_crowded(int64_t low, int64_t high) {
    return high - low > scan_tuning::k_most_boundaries_per_row * TileRows;
  }

  WEFT_DEVICE_FUNCTION const Offset* address_of(int64_t boundary) const {
    return offsets.as<const Offset>().get() + (boundary * stride);
  }
};

}  // namespace weft::impl::cuda::device
