// Segmented reductions. A tile holds the one input's own bits, and states exist only for whole
// lanes, so a wide state does not make tiles short. Each cut is then finished by one thread, from
// what precedes its lane and the items of that lane before it. A segment that began in an earlier
// tile is left to the last pass, so no block waits for another.
#pragma once

#include "kernels/cuda/device/scan_tiles.cuh"
#include "kernels/cuda/device/tile_totals.cuh"

namespace weft::impl::device {

template <class Config>
struct SegmentTotals {
  using Fold = typename Config::Fold;
  using State = typename Fold::State;
  using Cell = typename scalar::UnsignedOfSize<Config::k_cell_size>::Type;
  using Tiles = ScanTiles<Config, Fold, Cell>;
  using Tile = typename Tiles::Tile;
  using Shared = typename Tiles::Shared;
  using Place = typename Tiles::Place;
  static constexpr int k_output = 1;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_batch = k_items < 8 ? k_items : 8;

  TileTotals<Fold> totals;  // for the columns of this launch's groups; none if there is one tile
  Tiles tiles;

  WEFT_DEVICE_FUNCTION void prepare() const {
    tiles.inspect_cuts(tiles.column_count, [&](int64_t column, int64_t segment) {
      store(tiles.columns.at(column), segment,
            scalar::from_word<typename Fold::Result>(tiles.of_nothing));
    });
  }

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ Shared shared;
    __shared__ State before_lanes[Tiles::k_lanes][Tiles::k_columns];
    Tile tile = tiles.locate_tile();
    tiles.load(tile, shared, [&](Place place) {
      return static_cast<Cell>(load_element<sizeof(Cell)>(tiles.operands.data[0], place.of[0]));
    });

    const uint32_t heads = shared.heads[Tiles::own_lane()];
    const int last_head = heads != 0 ? 31 - __clz(heads) : 0;
    const State total = fold_items(tile, shared, Tiles::own_lane(), last_head, k_items);
    const typename Tiles::Prefix in_tile = Tiles::scan_lanes(total, heads != 0, shared);
    const int64_t slot =
        (tile.number * totals.columns) + (tile.group * Tiles::k_columns) + Tiles::own_column();
    if (tiles.cuts.tiles > 1 && Tiles::own_lane() == Tiles::k_lanes - 1) {
      totals.levels[0][slot] = heads != 0 ? total : Fold::merge(in_tile.state, total);
    }
    if (tile.first_cut >= tile.end_cut) {
      return;
    }
    before_lanes[Tiles::own_lane()][Tiles::own_column()] = in_tile.state;
    __syncthreads();

    const auto end_segment = [&](int64_t cut, int end) {
      const int64_t count = cut > 0 ? tile.first_row + end - tiles.cuts[cut - 1] : 0;
      if (count <= 0 || !tile.has_column) {
        return;
      }
      const int lane = (end - 1) / k_items;
      const int stop = end - (lane * k_items);
      const auto first = static_cast<int>(stop - least<int64_t>(count, stop));
      State state = fold_items(tile, shared, lane, first, stop);
      if (count > stop) {
        state = Fold::merge(before_lanes[lane][Tiles::own_column()], state);
      }
      if (count <= end) {
        store(tile.column, cut - 1, Fold::finish(state, {count, tiles.correction}));
      } else if (tile.number > 0 && cut == tile.first_cut) {
        totals.heads[slot] = state;
      }
    };
    tiles.cuts.each_in_tile(tile.first_row, tile.first_cut, tile.end_cut, Tiles::own_lane(),
                            Tiles::k_lanes, end_segment);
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
    if (cut == 0 || cut >= tiles.cuts.next_cuts[tile + 1] || start >= tile * Tiles::k_tile_rows) {
      return;
    }
    const State state = Fold::merge(totals.merge_tiles(start / Tiles::k_tile_rows, tile, place),
                                    totals.heads[Tiles::grid_thread()]);
    store(tiles.columns.at(column), cut - 1,
          Fold::finish(state, {tiles.cuts[cut] - start, tiles.correction}));
  }

  // The state of a lane's items from `first` up to `stop`.
  WEFT_DEVICE_FUNCTION State fold_items(const Tile& tile, Shared& shared, int lane, int first,
                                        int stop) const {
    const uint32_t present = (~0U >> (32 - (stop - first))) << first;
    State state = Fold::identity();
#pragma unroll 1
    for (int item = first / k_batch * k_batch; item < stop; item += k_batch) {
      typename Config::Value values[k_batch];
      int64_t positions[k_batch];
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        const uint64_t element = shared.at(lane, item + i);
        values[i] = Config::apply(&element, tiles.operands.uniforms);
        positions[i] = tile.first_row + (lane * k_items) + item + i;
      }
      state =
          Fold::merge(state, scalar::lift_batch<Fold, k_batch>(values, positions, present >> item));
    }
    return state;
  }

  WEFT_DEVICE_FUNCTION void store(Place column, int64_t segment,
                                  typename Fold::Result result) const {
    store_element(tiles.operands.data[k_output],
                  column.of[k_output] + (segment * tiles.rows.axes[0].strides[k_output]),
                  scalar::cast<typename Config::Output>(result));
  }
};

}  // namespace weft::impl::device
