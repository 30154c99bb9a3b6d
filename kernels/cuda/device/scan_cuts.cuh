// The offsets that cut a scan's lines into segments, sorted into its tiles. Bad offsets give wrong
// results, but every number that is used as an index is checked.
#pragma once

#include "kernels/cuda/device/range_report.cuh"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::device {

template <class Config, int TileRows>
struct Cuts {
  GlobalPtr<const typename Config::Offset> offsets;
  int64_t stride;
  int64_t count;
  int64_t mirrored;
  int64_t length;
  int64_t tiles;
  GlobalPtr<int64_t> next_cuts;  // the first beyond each tile's first row, and one more
  RangeReport report;

  // -1 for an offset outside the line.
  WEFT_DEVICE_FUNCTION int64_t operator[](int64_t cut) const {
    const auto offset =
        static_cast<int64_t>(offsets[(mirrored != 0 ? count - 1 - cut : cut) * stride]);
    if (offset < 0 || offset > length) {
      return -1;
    }
    return mirrored != 0 ? length - offset : offset;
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

  // Calls visit(cut, rows) for the cuts from `low` up to `high`, which come after 1 to TileRows of
  // the rows from `first_row` on. Of equal cuts, all but the first may be left out. The work is
  // shared among `lanes`.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void each_in_tile(int64_t first_row, int64_t low, int64_t high, int lane,
                                         int lanes, const Visit& visit) const {
    // With many empty segments it is quicker to ask of each row whether a cut follows it.
    const bool by_rows = high - low > 4 * TileRows;
    const int steps = by_rows ? TileRows : static_cast<int>(high > low ? high - low : 0);
    for (int step = lane; step < steps; step += lanes) {
      const int64_t cut =
          by_rows ? scalar::first_after(*this, first_row + step, low, high) : low + step;
      const int64_t rows = cut < high ? (*this)[cut] - first_row : 0;
      if (by_rows ? rows == step + 1 : rows > 0 && rows <= TileRows) {
        visit(cut, static_cast<int>(rows));
      }
    }
  }
};

}  // namespace weft::impl::device
