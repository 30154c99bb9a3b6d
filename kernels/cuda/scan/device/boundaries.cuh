// The offsets that cut a scan's lines into segments, sorted into its tiles. Bad offsets give wrong
// results, but every number that is used as an index is checked.
#pragma once

#include "kernels/cuda/device/prefetch.cuh"
#include "kernels/cuda/device/range_report.cuh"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cuda::device {

// The part of a segment that lies in one tile.
struct Piece {
  int64_t cut;  // that ends the segment
  int start;    // rows of the tile
  int end;
};

template <class Config, int TileRows>
struct Cuts {
  using Offset = typename Config::Offset;

  GlobalPtr<const Offset> offsets;  // from the last one back, if mirrored
  int64_t stride;
  int64_t count;
  int64_t length;
  int64_t tiles;
  GlobalPtr<int64_t> next_cuts;  // the first beyond each tile's first row, and one more
  RangeReport report;

  // -1 for an offset outside the line.
  WEFT_DEVICE_FUNCTION int64_t operator[](int64_t cut) const {
    const auto offset = static_cast<int64_t>(*address_of(cut));
    if (static_cast<uint64_t>(offset) > static_cast<uint64_t>(length)) {
      return -1;
    }
    return Config::k_is_mirrored != 0 ? length - offset : offset;
  }

  WEFT_DEVICE_FUNCTION void raise_for(int64_t cut) const {
    raise(report, *address_of(cut), length);
  }

  // Where the segment that a cut ends starts.
  WEFT_DEVICE_FUNCTION int64_t before(int64_t cut) const {
    const int64_t start = cut > 0 ? (*this)[cut - 1] : 0;
    return start > 0 ? start : 0;
  }

  WEFT_DEVICE_FUNCTION void find_tile_starts(int64_t thread, int64_t threads) const {
    for (int64_t tile = thread; tile <= tiles; tile += threads) {
      next_cuts[tile] = scalar::first_after(*this, tile * TileRows, 0, count);
    }
  }

  // Calls visit(piece) for the pieces of the tile at `first_row`, whose cuts are those from `low`
  // up to `high`. Empty ones but the last may be left out. The work is shared among `lanes`.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void each_piece(int64_t first_row, int64_t low, int64_t high, int lane,
                                       int lanes, const Visit& visit) const {
    // Good offsets are near the tile, so their low bits are enough.
    const auto row_at = [&](const Offset* offset) {
      return static_cast<unsigned>((Config::k_is_mirrored != 0 ? length - *offset : *offset) -
                                   first_row);
    };
    const bool by_rows = is_crowded(low, high);
    const int steps = by_rows ? TileRows : static_cast<int>(high - low);
#pragma unroll 1
    for (int step = lane; step <= steps; step += lanes) {
      const bool is_last = step == steps;
      int64_t cut = low + step;
      if (by_rows) {
        cut = is_last ? high
                      : least(scalar::first_after(*this, first_row + step, low, high), high - 1);
      }
      const Offset* offset = address_of(cut);
      const unsigned start = cut > low ? row_at(offset - stride) : 0;
      const unsigned end = is_last ? TileRows : row_at(offset);
      if (end <= TileRows && (!by_rows || is_last || end == step + 1)) {
        visit(Piece{cut, static_cast<int>(least(start, end)), static_cast<int>(end)});
      }
    }
  }

  // Brings into the cache what a block's each_piece() will read.
  WEFT_DEVICE_FUNCTION void prefetch_tile(int64_t low, int64_t high) const {
    constexpr int k_step = 64 / sizeof(Offset);
    const int steps = is_crowded(low, high) ? 0 : static_cast<int>(high - low);
#pragma unroll 1
    for (int step = threadIdx.x * k_step; step < steps; step += k_block_size * k_step) {
      prefetch(address_of(low + step));
    }
  }

 private:
  // With many empty segments it is quicker to ask of each row whether a cut follows it.
  static WEFT_DEVICE_FUNCTION bool is_crowded(int64_t low, int64_t high) {
    return high - low > 4 * TileRows;
  }

  WEFT_DEVICE_FUNCTION const Offset* address_of(int64_t cut) const {
    return offsets.get() + (cut * stride);
  }
};

}  // namespace weft::impl::cuda::device
