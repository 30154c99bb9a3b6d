// Segmented reductions. A tile holds the one input's own bits, and its cuts part it into pieces.
// One thread folds a piece that is no longer than a lane, and the lanes fold longer ones together.
// A segment of several pieces is left to the last pass, so no block waits for another.
#pragma once

#include "kernels/cuda/scan/device/block_scan.cuh"
#include "kernels/cuda/scan/device/piece_folds.cuh"
#include "kernels/cuda/scan/device/tile_totals.cuh"
#include "kernels/cuda/scan/device/tiles.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct SegmentTotals {
  using Fold = typename Config::Fold;
  using State = typename Fold::State;
  using Cell = typename scalar::UnsignedOfSize<Config::k_cell_size>::Type;
  using InTile = PieceFold<Fold, typename Config::Value>;
  using FirstForm = typename FirstFormOf<InTile>::Type;
  using Shape = TileShape<Config>;
  using Tiles = ScanTiles<Config>;
  using Tile = typename Tiles::Tile;
  using Place = typename Tiles::Place;
  static constexpr int k_output = 1;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_batch = k_items < 8 ? k_items : 8;
  static constexpr int k_no_head = -1;

  TileTotals<Fold> totals;  // for the columns of this launch's groups; none if there is one tile
  Tiles tiles;

  // At most one long piece starts in a lane, at its head, and at most one ends there.
  struct Shared {
    TileCells<Config, Cell> cells;
    union {
      LaneScan<Config, FirstForm> first_lanes;
      LaneScan<Config, InTile> lanes;
    };
    Piece ending[Shape::k_lanes];  // `end` is 0 for none
    int heads[Shape::k_lanes];     // each an item of its lane
  };

  WEFT_DEVICE_FUNCTION void prepare() const {
    tiles.inspect_cuts(tiles.column_count, [&](int64_t column, int64_t segment) {
      store(tiles.columns.at(column), segment,
            scalar::from_word<typename Fold::Result>(tiles.of_nothing));
    });
    // With bad offsets run() may leave out a state that finish() reads.
    const int64_t slots = tiles.cuts.tiles > 1 ? tiles.cuts.tiles * totals.columns : 0;
    for (int64_t slot = Tiles::grid_thread(); slot < slots; slot += Tiles::grid_threads()) {
      totals.heads[slot] = Fold::identity();
      totals.levels[0][slot] = Fold::identity();
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ Shared shared;
    const Tile tile = tiles.locate_tile();
    const auto read = [&](Place place) {
      return static_cast<Cell>(load_element<sizeof(Cell)>(tiles.operands.data[0], place.of[0]));
    };
    tiles.load(tile, shared.cells, read, [&] {
      tiles.cuts.prefetch_tile(tile.first_cut, tile.end_cut);
      if (threadIdx.x < Shape::k_lanes) {
        shared.ending[threadIdx.x].end = 0;
        shared.heads[threadIdx.x] = k_no_head;
      }
    });

    int has_long = 0;
    const auto take_piece = [&](Piece piece) {
      if (piece.end - piece.start <= k_items) {
        fold_short_piece(tile, piece, shared);
      } else if (Shape::own_column() == 0) {
        note_long_piece(piece, shared);
        has_long = 1;
      }
    };
    tiles.cuts.each_piece(tile.first_row, tile.first_cut, tile.end_cut, Shape::own_lane(),
                          Shape::k_lanes, take_piece);
    if (__syncthreads_or(has_long) != 0) {
      fold_long_pieces(tile, shared);
    }
  }

  WEFT_DEVICE_FUNCTION void build_lower() const { build(1, tiles.cuts.tiles / totals.k_radix); }
  WEFT_DEVICE_FUNCTION void build_upper() const {
    build(2, tiles.cuts.tiles / totals.k_radix / totals.k_radix);
  }

  WEFT_DEVICE_FUNCTION void build(int level, int64_t nodes) const {
    const int64_t node = Tiles::grid_thread() / totals.columns;
    if (node < nodes) {
      totals.build(level, node, Tiles::grid_thread() % totals.columns);
    }
  }

  // A thread takes one column of one tile.
  WEFT_DEVICE_FUNCTION void finish() const {
    const int64_t tile = Tiles::grid_thread() / totals.columns;
    const int64_t place = Tiles::grid_thread() % totals.columns;
    const int64_t column = tiles.first_column(0) + place;
    if (tile >= tiles.cuts.tiles || column >= tiles.column_count) {
      return;
    }
    const int64_t cut = tiles.cuts.next_cuts[tile];
    const int64_t start = tiles.cuts.before(cut);
    if (cut == 0 || cut >= tiles.cuts.next_cuts[tile + 1] || start >= tile * Shape::k_rows) {
      return;
    }
    const State state = Fold::merge(totals.merge_tiles(start / Shape::k_rows, tile, place),
                                    totals.heads[Tiles::grid_thread()]);
    store(tiles.columns.at(column), cut - 1,
          Fold::finish(state, {tiles.cuts[cut] - start, tiles.correction}));
  }

 private:
  // Bad offsets make pieces overlap, so that several threads may come to one lane.
  static WEFT_DEVICE_FUNCTION void note_long_piece(Piece piece, Shared& shared) {
    atomicExch(&shared.heads[piece.start / k_items], piece.start % k_items);
    Piece& ending = shared.ending[(piece.end - 1) / k_items];
    if (atomicExch(&ending.end, piece.end) == 0) {
      ending.cut = piece.cut;
      ending.start = piece.start;
    }
  }

  template <class Form>
  static WEFT_DEVICE_FUNCTION bool is_right(typename Form::State partial) {
    if constexpr (scalar::is_same<Form, InTile>) {
      return true;
    } else {
      return Fold::stayed_in_range(partial);
    }
  }

  WEFT_DEVICE_FUNCTION void fold_short_piece(const Tile& tile, Piece piece, Shared& shared) const {
    const auto partial = fold_rows<FirstForm>(shared, piece.start, piece.end);
    if (is_right<FirstForm>(partial)) {
      deliver<FirstForm>(tile, piece, partial);
    } else {
      deliver<InTile>(tile, piece, fold_rows<InTile>(shared, piece.start, piece.end));
    }
  }

  WEFT_DEVICE_FUNCTION void fold_long_pieces(const Tile& tile, Shared& shared) const {
    const bool is_done = sweep_lanes<FirstForm>(tile, shared, shared.first_lanes);
    if constexpr (!scalar::is_same<FirstForm, InTile>) {
      if (__syncthreads_or(!is_done) != 0) {
        sweep_lanes<InTile>(tile, shared, shared.lanes);
      }
    }
  }

  // One sweep of a lane's whole batches serves the piece that ends in it and the one that starts.
  // Returns false if the piece that ends has left Form's range.
  template <class Form>
  WEFT_DEVICE_FUNCTION bool sweep_lanes(const Tile& tile, Shared& shared,
                                        LaneScan<Config, Form>& lanes) const {
    using Partial = typename Form::State;
    const int first = Shape::own_lane() * k_items;
    const int head = first + shared.heads[Shape::own_lane()];
    const bool has_head = head != first + k_no_head;
    const int head_batch = head & -k_batch;
    const int end = shared.ending[Shape::own_lane()].end;
    const int end_batch = (end - 1) & -k_batch;

    Partial total = Form::identity();
    Partial ended = Form::identity();
#pragma unroll 1
    for (int item = 0; item < k_items; item += k_batch) {
      const int row = first + item;
      ended = row == end_batch ? total : ended;
      total = Form::merge(total, fold_batch<Form>(shared, row, ~0U));
      total = row == head_batch ? Form::identity() : total;
    }
    if (has_head) {
      total = Form::merge(fold_batch<Form>(shared, head_batch, ~0U << (head % k_batch)), total);
    }
    const Partial before = lanes.scan(total, has_head).state;
    if (end == 0) {
      return true;
    }
    const Partial last = fold_batch<Form>(shared, end_batch, ~(~0U << (end - end_batch)));
    const Partial whole = Form::merge(before, Form::merge(ended, last));
    deliver<Form>(tile, shared.ending[Shape::own_lane()], whole);
    return is_right<Form>(whole);
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION typename Form::State fold_rows(Shared& shared, int first, int end) const {
    auto state = Form::identity();
    uint32_t from_first = ~0U << (first % k_batch);
#pragma unroll 1
    for (int row = first & -k_batch; row < end; row += k_batch, from_first = ~0U) {
      const uint32_t present = from_first & ~(~0U << least(end - row, k_batch));
      state = Form::merge(state, fold_batch<Form>(shared, row, present));
    }
    return state;
  }

  // Row `row + i` counts if bit i of `present` is set.
  template <class Form>
  WEFT_DEVICE_FUNCTION typename Form::State fold_batch(Shared& shared, int row,
                                                       uint32_t present) const {
    Cell cells[k_batch];
    shared.cells.read(row, cells);
    typename Config::Value values[k_batch];
    int64_t rows[k_batch];
#pragma unroll
    for (int i = 0; i < k_batch; ++i) {
      const uint64_t element = cells[i];
      values[i] = result_of<Config>(&element, tiles.operands.uniforms);
      rows[i] = static_cast<uint16_t>(row + i);
    }
    return scalar::lift_batch<Form, k_batch>(values, rows, present);
  }

  // Stores a whole segment's result, or leaves the state of a part of one for finish().
  template <class Form>
  WEFT_DEVICE_FUNCTION void deliver(const Tile& tile, Piece piece,
                                    typename Form::State partial) const {
    const int count = piece.end - piece.start;
    const auto widen = [&] {
      if constexpr (scalar::is_same<Form, InTile>) {
        return InTile::widen(partial, count, tile.first_row);
      } else {
        return Fold::widen(partial);
      }
    };
    const bool is_last = piece.cut == tile.end_cut;
    const bool is_continued = piece.start == 0 && tiles.cuts.before(piece.cut) < tile.first_row;
    if (!is_continued && !is_last) {
      if (piece.cut > 0 && count > 0 && tile.has_column) {
        if constexpr (scalar::is_same<Form, InTile>) {
          store(tile.column, piece.cut - 1, Fold::finish(widen(), {count, tiles.correction}));
        } else {
          store(tile.column, piece.cut - 1, Form::finish(partial, {count, tiles.correction}));
        }
      }
    } else if (tiles.cuts.tiles > 1) {
      const int64_t slot =
          (tile.number * totals.columns) + (tile.group * Shape::k_columns) + Shape::own_column();
      (is_last ? totals.levels[0] : totals.heads)[slot] = count > 0 ? widen() : Fold::identity();
    }
  }

  WEFT_DEVICE_FUNCTION void store(Place column, int64_t segment,
                                  typename Fold::Result result) const {
    store_element(tiles.operands.data[k_output],
                  column.of[k_output] + (segment * tiles.rows.axes[0].strides[k_output]),
                  scalar::cast<typename Config::Output>(result));
  }
};

}  // namespace weft::impl::cuda::device
