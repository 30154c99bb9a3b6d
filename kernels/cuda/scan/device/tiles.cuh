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
  TileParameters parameters;
  Boundaries<Config, Shape::k_rows> boundaries;

  // A thread's view of its block's tile.
  struct Tile {
    int number;
    int group;
    Index first_row;
    Index end_row;  // of the rows that the block may touch
    Place column;
    bool has_column;
    int64_t first_boundary;
    int64_t end_boundary;

    WEFT_DEVICE_FUNCTION int rows() const {
      return static_cast<int>(least<Index>(end_row - first_row, Shape::k_rows));
    }
  };

  static WEFT_DEVICE_FUNCTION int64_t grid_threads() { return int64_t{gridDim.x} * k_block_size; }
  static WEFT_DEVICE_FUNCTION int64_t grid_thread() {
    return (int64_t{blockIdx.x} * k_block_size) + threadIdx.x;
  }

  // Sorts the boundaries into tiles and reports bad ones. Calls visit(column, segment) for each
  // empty segment of `copies` columns.
  template <class Visit>
  WEFT_DEVICE_FUNCTION void inspect_boundaries(int64_t copies, const Visit& visit) const {
    constexpr int k_batch = scan_tuning::k_checked_offsets;
    boundaries.find_tile_starts(grid_thread(), grid_threads());
    const int64_t total = boundaries.count * copies;
    const auto boundary_of = [&](int64_t i) { return copies > 1 ? i / copies : i; };
    int64_t bad_boundary = -1;
#pragma unroll 1
    for (int64_t first = grid_thread(); first < total; first += k_batch * grid_threads()) {
      uint32_t empty = 0;
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        const int64_t boundary = boundary_of(least(first + (i * grid_threads()), total - 1));
        const int64_t start = boundaries[boundary > 0 ? boundary - 1 : 0];
        const int64_t stop = boundaries[boundary];
        bad_boundary = (stop < 0) | (stop < start) ? boundary : bad_boundary;
        empty |= static_cast<uint32_t>((boundary > 0) & (stop <= start)) << i;
      }
#pragma unroll 1
      for (int64_t i = first; empty != 0 && i < total; i += grid_threads(), empty >>= 1U) {
        if ((empty & 1U) != 0) {
          visit(i - (boundary_of(i) * copies), boundary_of(i) - 1);
        }
      }
    }
    if (bad_boundary >= 0) {
      boundaries.raise_for(bad_boundary);
    }
  }

  // Groups overlap by Config::k_skew columns, for the sake of Scan::store().
  WEFT_DEVICE_FUNCTION Index first_column(int group) const {
    return ((static_cast<Index>(parameters.first_group) + group) *
            (Shape::k_columns - Config::k_skew)) -
           Config::k_skew;
  }

  WEFT_DEVICE_FUNCTION Place nearest_column(Index column) const {
    return columns.at(least<Index>(column < 0 ? 0 : column, parameters.column_count - 1));
  }

  WEFT_DEVICE_FUNCTION Tile locate_tile() const {
    const auto [number, group] = divide(blockIdx.x, parameters.groups);
    const Index column = first_column(group) + Shape::own_column();
    Tile tile{number,
              group,
              static_cast<Index>(number) * Shape::k_rows,
              static_cast<Index>(parameters.row_count),
              nearest_column(column),
              column >= 0 && column < parameters.column_count};
    if constexpr (Config::k_is_serial != 0) {
      tile.first_row = number * static_cast<Index>(parameters.serial_rows);
      tile.end_row = least<Index>(tile.first_row + parameters.serial_rows, parameters.row_count);
    } else if constexpr (Config::k_is_segmented != 0) {
      tile.first_boundary = boundaries.next_boundaries[number];
      tile.end_boundary = boundaries.next_boundaries[number + 1];
    }
    return tile;
  }

  // Where the tile starts in an operand whose rows are entries, side by side.
  template <class Entry>
  WEFT_DEVICE_FUNCTION Entry* start_in(int operand, const Tile& tile) const {
    return reinterpret_cast<Entry*>(operands.data[operand].get()) +
           (tile.column.of[operand] + tile.first_row);
  }

  // Fills the entries with read(place), or with the bits of Config::k_copied_input if that is the
  // same. It calls meanwhile() while they arrive. Entries past the last row hold anything.
  template <class Entry, class Read, class Meanwhile>
  WEFT_DEVICE_FUNCTION void load(const Tile& tile, SharedTile<Config, Entry>& entries,
                                 const Read& read, const Meanwhile& meanwhile) const {
    if constexpr (Config::k_copied_input >= 0) {
      entries.copy_from(start_in<Entry>(Config::k_copied_input, tile), tile.rows());
      meanwhile();
      entries.await_copies();
    } else {
      constexpr int k_fitting = scan_tuning::k_most_loaded_bytes / sizeof(Entry);
      constexpr int k_in_flight =
          k_fitting < scan_tuning::k_most_loads ? k_fitting : scan_tuning::k_most_loads;
      constexpr int k_batch = Shape::k_items < k_in_flight ? Shape::k_items : k_in_flight;
      static_assert(Shape::k_columns == 1 || 2 * k_batch >= Shape::k_items, "see striped()");
#pragma unroll 1
      for (int first = 0; first < Shape::k_items; first += k_batch) {
        const int row = (first * Shape::k_thread_rows) + Shape::own_thread_row();
        Entry loaded[k_batch];
#pragma unroll
        for (int i = 0; i < k_batch; ++i) {
          const Index wanted = tile.first_row + row + (i * Shape::k_thread_rows);
          loaded[i] = read(rows.at(least<Index>(wanted, tile.end_row - 1), tile.column));
        }
        if (first + k_batch == Shape::k_items) {
          meanwhile();
        }
#pragma unroll
        for (int i = 0; i < k_batch; ++i) {
          entries.striped(row, i) = loaded[i];
        }
      }
    }
    __syncthreads();
  }

  // Brings a tile's inputs into the cache. A thread's share of it is at most a cache line.
  WEFT_DEVICE_FUNCTION void prefetch_tile(int number, int group) const {
    const unsigned entry = threadIdx.x * Shape::k_items;
    const Index row =
        (static_cast<Index>(number) * Shape::k_rows) + static_cast<int>(entry / Shape::k_columns);
    const Index column = first_column(group) + static_cast<int>(entry % Shape::k_columns);
    const Place place =
        rows.at(least<Index>(row, parameters.row_count - 1), nearest_column(column));
    Config::Inputs::each([&]<class In>(In) {
      if constexpr (In::k_reading != Reading::repeated) {
        prefetch(operands.data[In::k_number].get() +
                 (int64_t{place.of[In::k_number]} * In::k_size));
      }
    });
  }
};

}  // namespace weft::impl::cuda::device
