// What scans and segmented reductions share: tiles, and what precedes each thread's part of one.
//
// The work is a matrix whose columns are scanned: its rows are lines laid end to end, and its
// columns are lines side by side. A block takes a tile of Config::k_columns columns, with its
// threads in lanes of that many. The tile passes through shared memory, so that a warp reads and
// writes neighbouring rows, while each thread takes Config::k_items consecutive ones. A row where
// the scan restarts, at the start of a line or a segment, is a head.
#pragma once

#include "kernels/cuda/device/scan_cuts.cuh"
#include "kernels/cuda/device/scan_look_back.cuh"

namespace weft::impl::device {

// A Cell is an element as shared memory holds it.
template <class Config, class Fold, class Cell>
struct ScanTiles {
  static constexpr int k_output = Config::k_inputs;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_columns = Config::k_columns;
  static constexpr int k_lanes = k_block_size / k_columns;
  static constexpr int k_tile_rows = k_lanes * k_items;
  static constexpr int k_warps = k_block_size / k_warp_threads;
  // A band is the lanes of one warp, or one lane of several warps.
  static constexpr int k_band_lanes = k_columns < k_warp_threads ? k_warp_threads / k_columns : 1;
  static constexpr int k_bands = k_lanes / k_band_lanes;

  using Index = typename Config::Index;
  using State = typename Fold::State;
  using Place = Offsets<Index, k_output + 1>;

  Operands<Config> operands;
  Walk<Index, Config::k_row_rank, k_output + 1> rows;
  Walk<Index, Config::k_column_rank, k_output + 1> columns;
  int64_t row_count;
  int64_t column_count;
  int64_t walk_rows;  // of each block, if Config::k_walks
  Divisor<Index> line_length;
  Divisor<int> groups;  // of columns, in this launch
  int64_t first_group;
  uint64_t of_nothing;
  double correction;
  Cuts<Config, k_tile_rows> cuts;

  struct Shared {
    // The spare rows keep lanes on different banks.
    Cell cells[k_lanes][k_items + (sizeof(Cell) < 4 ? 4 / sizeof(Cell) : 1)][k_columns];
    State band_totals[k_bands][k_columns];
    uint32_t heads[Config::k_has_cuts != 0 ? k_lanes : 1];
    bool band_has_head[k_bands];

    WEFT_DEVICE_FUNCTION Cell& at(int lane, int item) { return cells[lane][item][own_column()]; }
    // The cell of row + steps * k_lanes, at a constant distance from row's where the tile allows.
    WEFT_DEVICE_FUNCTION Cell& striped(unsigned row, int steps) {
      if constexpr (k_lanes % k_items == 0) {
        return at((row / k_items) + (steps * (k_lanes / k_items)), row % k_items);
      } else {
        return at((row + (steps * k_lanes)) / k_items, (row + (steps * k_lanes)) % k_items);
      }
    }
    WEFT_DEVICE_FUNCTION State& band_total(int band) { return band_totals[band][own_column()]; }
  };

  // A thread's view of its block's tile.
  struct Tile {
    int number;
    int group;
    Index first_row;
    Index end_row;  // of the rows that the block may touch
    Place column;
    bool has_column;
    int64_t segment_start;  // of the segment or line that holds the first row
    int64_t first_cut;
    int64_t end_cut;
  };

  // The state of the rows before some point, back to a head or else to the start of the tile.
  struct Prefix {
    State state;
    bool reaches_head;

    WEFT_DEVICE_FUNCTION State continuing(State earlier) const {
      return reaches_head ? state : Fold::merge(earlier, state);
    }
  };

  static WEFT_DEVICE_FUNCTION int own_column() { return threadIdx.x % k_columns; }
  static WEFT_DEVICE_FUNCTION int own_lane() { return threadIdx.x / k_columns; }
  static WEFT_DEVICE_FUNCTION int64_t grid_threads() { return int64_t{gridDim.x} * k_block_size; }
  static WEFT_DEVICE_FUNCTION int64_t grid_thread() {
    return (int64_t{blockIdx.x} * k_block_size) + threadIdx.x;
  }

  // Sorts the cuts into tiles and reports bad ones. Calls visit(column, segment) for each empty
  // segment of `copies` columns.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void inspect_cuts(int64_t copies, const Visit& visit) const {
    cuts.find_tile_starts(grid_thread(), grid_threads());
    bool is_bad = false;
#pragma unroll 4
    for (int64_t i = grid_thread(); i < cuts.count * copies; i += grid_threads()) {
      const int64_t cut = copies > 1 ? i / copies : i;
      const int64_t start = cut > 0 ? cuts[cut - 1] : 0;
      const int64_t stop = cuts[cut];
      is_bad = is_bad || stop < 0 || stop < start;
      if (cut > 0 && stop <= start) {
        visit(i - (cut * copies), cut - 1);
      }
    }
    if (__syncthreads_or(is_bad) != 0 && threadIdx.x == 0) {
      cuts.report.raise();
    }
  }

  // Groups overlap by Config::k_skew columns, for the sake of Scan::store().
  WEFT_DEVICE_FUNCTION Index first_column(int group) const {
    return ((static_cast<Index>(first_group) + group) * (k_columns - Config::k_skew)) -
           Config::k_skew;
  }

  WEFT_DEVICE_FUNCTION Tile locate_tile() const {
    const auto [number, group] = groups.divide(blockIdx.x);
    const Index column = first_column(group) + own_column();
    Tile tile{number,
              group,
              static_cast<Index>(number) * k_tile_rows,
              static_cast<Index>(row_count),
              columns.at(least<Index>(column < 0 ? 0 : column, column_count - 1)),
              column >= 0 && column < column_count};
    if constexpr (Config::k_walks != 0) {
      tile.first_row = number * static_cast<Index>(walk_rows);
      tile.end_row = least<Index>(tile.first_row + walk_rows, row_count);
    } else if constexpr (Config::k_has_cuts != 0) {
      tile.first_cut = cuts.next_cuts[number];
      tile.end_cut = cuts.next_cuts[number + 1];
    } else if constexpr (Config::k_has_lines != 0) {
      tile.segment_start = tile.first_row - line_length.divide(tile.first_row).rest;
    }
    return tile;
  }

  // Fills the cells with read(place). Rows past the end repeat the last; no result depends on them.
  template <class Read>
  WEFT_DEVICE_FUNCTION void load(Tile& tile, Shared& shared, const Read& read) const {
    constexpr int k_batch = k_items < Config::k_in_flight ? k_items : Config::k_in_flight;
#pragma unroll 1
    for (int first = 0; first < k_items; first += k_batch) {
      const int row = (first * k_lanes) + own_lane();
      Cell loaded[k_batch];
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        const Index wanted = tile.first_row + row + (i * k_lanes);
        loaded[i] = read(rows.at(least<Index>(wanted, tile.end_row - 1), tile.column));
      }
      if (Config::k_has_cuts != 0 && first + k_batch == k_items) {
        mark_cuts(tile, shared);
      }
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        shared.striped(row, i) = loaded[i];
      }
    }
    __syncthreads();
  }

  // Bit i of a lane's heads is set if its item i is one.
  WEFT_DEVICE_FUNCTION void mark_cuts(Tile& tile, Shared& shared) const {
    tile.segment_start = cuts.before(tile.first_cut);
    if (threadIdx.x < k_lanes) {
      shared.heads[threadIdx.x] = threadIdx.x == 0 && tile.segment_start == tile.first_row ? 1 : 0;
    }
    __syncthreads();
    cuts.each_in_tile(tile.first_row, tile.first_cut, tile.end_cut, threadIdx.x, k_block_size,
                      [&](int64_t /*cut*/, int row) {
                        if (row < k_tile_rows) {
                          atomicOr(&shared.heads[row / k_items], 1U << (row % k_items));
                        }
                      });
  }

  static WEFT_DEVICE_FUNCTION Prefix merge_bands(int count, Shared& shared) {
    Prefix prefix{scalar::neutral<Fold>(), false};
#pragma unroll
    for (int band = 0; band < k_bands; ++band) {
      if (band < count) {
        const State total = shared.band_total(band);
        prefix = shared.band_has_head[band]
                     ? Prefix{total, true}
                     : Prefix{Fold::merge(prefix.state, total), prefix.reaches_head};
      }
    }
    return prefix;
  }

  // From each thread's total since its last head, to what precedes it in the tile.
  static WEFT_DEVICE_FUNCTION Prefix scan_lanes(State total, bool has_head, Shared& shared) {
    const int band = own_lane() / k_band_lanes;
    const int lane = own_lane() % k_band_lanes;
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
      shared.band_total(band) = total;
      if (own_column() == 0) {
        shared.band_has_head[band] = has_head;
      }
    }
    __syncthreads();
    const Prefix bands = merge_bands(band, shared);
    return in_band.reaches_head
               ? in_band
               : Prefix{Fold::merge(bands.state, in_band.state), bands.reaches_head};
  }
};

}  // namespace weft::impl::device
