// What scans and segmented reductions share: where a block's tile lies, and reading it.
#pragma once

#include "kernels/cuda/scan/device/boundaries.cuh"
#include "kernels/cuda/scan/device/shared_tile.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct ScanTiles {
  using Shape = TileShape<Config>;
  using Index = typename Config::Index;
  using Place = Offsets<Index, Config::k_operands>;

  Operands<Config> operands;
  Walk<Index, Config::k_row_rank, Config::k_operands> rows;
  Walk<Index, Config::k_column_rank, Config::k_operands> columns;
  int64_t row_count;
  int64_t column_count;
  int64_t walk_rows;  // of each block, if Config::k_walks
  Divisor line_length;
  NarrowDivisor groups;  // of columns, in this launch
  int64_t first_group;
  uint64_t of_nothing;
  double correction;
  Cuts<Config, Shape::k_rows> cuts;

  // A thread's view of its block's tile.
  struct Tile {
    int number;
    int group;
    Index first_row;
    Index end_row;  // of the rows that the block may touch
    Place column;
    bool has_column;
    int64_t first_cut;
    int64_t end_cut;

    WEFT_DEVICE_FUNCTION int rows() const {
      return static_cast<int>(least<Index>(end_row - first_row, Shape::k_rows));
    }
  };

  static WEFT_DEVICE_FUNCTION int64_t grid_threads() { return int64_t{gridDim.x} * k_block_size; }
  static WEFT_DEVICE_FUNCTION int64_t grid_thread() {
    return (int64_t{blockIdx.x} * k_block_size) + threadIdx.x;
  }

  // Sorts the cuts into tiles and reports bad ones. Calls visit(column, segment) for each empty
  // segment of `copies` columns.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void inspect_cuts(int64_t copies, const Visit& visit) const {
    constexpr int k_batch = 4;
    cuts.find_tile_starts(grid_thread(), grid_threads());
    const int64_t total = cuts.count * copies;
    const auto cut_of = [&](int64_t i) { return copies > 1 ? i / copies : i; };
    int64_t bad_cut = -1;
#pragma unroll 1
    for (int64_t first = grid_thread(); first < total; first += k_batch * grid_threads()) {
      uint32_t empty = 0;
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        const int64_t cut = cut_of(least(first + (i * grid_threads()), total - 1));
        const int64_t start = cuts[cut > 0 ? cut - 1 : 0];
        const int64_t stop = cuts[cut];
        bad_cut = (stop < 0) | (stop < start) ? cut : bad_cut;
        empty |= static_cast<uint32_t>((cut > 0) & (stop <= start)) << i;
      }
#pragma unroll 1
      for (int64_t i = first; empty != 0 && i < total; i += grid_threads(), empty >>= 1U) {
        if ((empty & 1U) != 0) {
          visit(i - (cut_of(i) * copies), cut_of(i) - 1);
        }
      }
    }
    if (bad_cut >= 0) {
      cuts.raise_for(bad_cut);
    }
  }

  // Groups overlap by Config::k_skew columns, for the sake of Scan::store().
  WEFT_DEVICE_FUNCTION Index first_column(int group) const {
    return ((static_cast<Index>(first_group) + group) * (Shape::k_columns - Config::k_skew)) -
           Config::k_skew;
  }

  WEFT_DEVICE_FUNCTION Place nearest_column(Index column) const {
    return columns.at(least<Index>(column < 0 ? 0 : column, column_count - 1));
  }

  WEFT_DEVICE_FUNCTION Tile locate_tile() const {
    const auto [number, group] = divide(blockIdx.x, groups);
    const Index column = first_column(group) + Shape::own_column();
    Tile tile{number,
              group,
              static_cast<Index>(number) * Shape::k_rows,
              static_cast<Index>(row_count),
              nearest_column(column),
              column >= 0 && column < column_count};
    if constexpr (Config::k_walks != 0) {
      tile.first_row = number * static_cast<Index>(walk_rows);
      tile.end_row = least<Index>(tile.first_row + walk_rows, row_count);
    } else if constexpr (Config::k_has_cuts != 0) {
      tile.first_cut = cuts.next_cuts[number];
      tile.end_cut = cuts.next_cuts[number + 1];
    }
    return tile;
  }

  // Where the tile starts in an operand whose rows are cells, side by side.
  template <class Cell>
  WEFT_DEVICE_FUNCTION Cell* start_in(int operand, const Tile& tile) const {
    return reinterpret_cast<Cell*>(operands.data[operand].get()) +
           (tile.column.of[operand] + tile.first_row);
  }

  // Fills the cells with read(place), or with the bits of Config::k_copied_input if that is the
  // same. It calls meanwhile() while they arrive. Cells past the last row hold anything.
  template <class Cell, class Read, class Meanwhile>
  WEFT_DEVICE_FUNCTION void load(const Tile& tile, TileCells<Config, Cell>& cells, const Read& read,
                                 const Meanwhile& meanwhile) const {
    if constexpr (Config::k_copied_input >= 0) {
      cells.copy_from(start_in<Cell>(Config::k_copied_input, tile), tile.rows());
      meanwhile();
      cells.await_copies();
    } else {
      constexpr int k_in_flight = sizeof(Cell) > 4 ? 64 / sizeof(Cell) : 16;
      constexpr int k_batch = Shape::k_items < k_in_flight ? Shape::k_items : k_in_flight;
#pragma unroll 1
      for (int first = 0; first < Shape::k_items; first += k_batch) {
        const int row = (first * Shape::k_lanes) + Shape::own_lane();
        Cell loaded[k_batch];
#pragma unroll
        for (int i = 0; i < k_batch; ++i) {
          const Index wanted = tile.first_row + row + (i * Shape::k_lanes);
          loaded[i] = read(rows.at(least<Index>(wanted, tile.end_row - 1), tile.column));
        }
        if (first + k_batch == Shape::k_items) {
          meanwhile();
        }
#pragma unroll
        for (int i = 0; i < k_batch; ++i) {
          cells.striped(row, i) = loaded[i];
        }
      }
    }
    __syncthreads();
  }

  // Brings a tile's inputs into the cache. A thread's share of it is at most a cache line.
  WEFT_DEVICE_FUNCTION void prefetch_tile(int number, int group) const {
    const unsigned cell = threadIdx.x * Shape::k_items;
    const Index row =
        (static_cast<Index>(number) * Shape::k_rows) + static_cast<int>(cell / Shape::k_columns);
    const Index column = first_column(group) + static_cast<int>(cell % Shape::k_columns);
    const Place place = rows.at(least<Index>(row, row_count - 1), nearest_column(column));
    Config::Inputs::each([&]<class In>(In) {
      if constexpr (In::k_reading != Reading::repeated) {
        prefetch(operands.data[In::k_number].get() +
                 (int64_t{place.of[In::k_number]} * In::k_size));
      }
    });
  }
};

}  // namespace weft::impl::cuda::device
