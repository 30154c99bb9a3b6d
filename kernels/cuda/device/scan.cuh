// Scans, in one pass over memory.
//
// Tiles learn what precedes them by looking back (Config::k_is_chained). Where there are many lines
// of a few tiles, each block instead walks through whole lines, and waits for no other.
#pragma once

#include "kernels/cuda/device/scan_elements.cuh"
#include "kernels/cuda/device/scan_lanes.cuh"
#include "kernels/cuda/device/scan_look_back.cuh"
#include "kernels/cuda/device/scan_tiles.cuh"

namespace weft::impl::device {

enum class ScanKind { inclusive, exclusive, linear };

template <class Config, auto Kind = static_cast<ScanKind>(Config::k_kind)>
struct ElementsOf {
  using Type = FoldedElements<Config>;
};
template <class Config>
struct ElementsOf<Config, ScanKind::linear> {
  using Type = LinearElements<Config>;
};

template <class Config>
struct Scan {
  using Index = typename Config::Index;
  using Elements = typename ElementsOf<Config>::Type;
  using Fold = typename Elements::Fold;
  using Cell = typename Elements::Cell;
  using State = typename Fold::State;
  using Shape = TileShape<Config>;
  using Tiles = ScanTiles<Config>;
  using Tile = typename Tiles::Tile;
  using Place = typename Tiles::Place;
  static constexpr auto k_kind = static_cast<ScanKind>(Config::k_kind);
  static constexpr int k_output = Config::k_inputs;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_most_batch = sizeof(Cell) > 1 ? 32 / sizeof(Cell) : 16;
  static constexpr int k_batch = k_items < k_most_batch ? k_items : k_most_batch;
  static constexpr int k_warps = k_block_size / k_warp_threads;
  // Otherwise the first row is the only head.
  static constexpr bool k_has_heads = Config::k_has_cuts != 0 || Config::k_has_lines != 0;
  static_assert(!k_has_heads || k_items <= 32);

  LookBack<Config, Fold> look_back;
  int64_t blocks_ahead;  // see prefetch_later_tile()
  Tiles tiles;

  struct Shared {
    TileCells<Config, Cell> cells;
    LaneScan<Config, Fold> lanes;
    uint32_t heads[Config::k_has_cuts != 0 ? Shape::k_lanes : 1];
  };

  WEFT_DEVICE_FUNCTION void prepare() const {
    look_back.clear(Tiles::grid_thread(), Tiles::grid_threads());
    if constexpr (Config::k_has_cuts != 0) {
      tiles.inspect_cuts(1, [](int64_t /*column*/, int64_t /*segment*/) {});
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ Shared shared;
    Tile tile = tiles.locate_tile();
    State carried = scalar::neutral<Fold>();
    if constexpr (Config::k_walks != 0) {
#pragma unroll 1
      for (; tile.first_row < tile.end_row; tile.first_row += Shape::k_rows) {
        scan_tile(tile, carried, shared);
        __syncthreads();
      }
    } else {
      scan_tile(tile, carried, shared);
    }
  }

  WEFT_DEVICE_FUNCTION void scan_tile(const Tile& tile, State& carried, Shared& shared) const {
    const Elements elements(tiles.operands, tile.column);
    int64_t start = 0;  // of the segment or line that holds the first row
    tiles.load(
        tile, shared.cells, [&](Place place) { return elements.read(place); },
        [&] {
          if constexpr (Config::k_is_chained != 0) {
            prefetch_later_tile();
          }
          if constexpr (Config::k_has_cuts != 0) {
            start = tiles.cuts.before(tile.first_cut);
            mark_cuts(tile, start == tile.first_row, shared);
          } else if constexpr (Config::k_has_lines != 0) {
            start = tile.first_row - tiles.line_length.divide(tile.first_row).rest;
          }
        });
    const uint32_t heads = find_heads(tile, elements, shared);

    const auto in_tile = shared.lanes.scan(total_of_items(elements, heads, shared), heads != 0);
    if constexpr (Config::k_is_chained != 0) {
      carried = exchange_totals(tile, static_cast<int>(start / Shape::k_rows), shared);
    }
    const State before = in_tile.continuing(carried);
    if constexpr (Config::k_walks != 0) {
      carried = shared.lanes.whole().continuing(carried);
    }
    finish_items(elements, before, heads, shared);
    __syncthreads();
    if (tile.has_column) {
      store(tile, shared);
    }
  }

  // Blocks that wait for each other move in step, and would leave the memory idle while they
  // compute. So each has the cache fetch what a later block will need.
  WEFT_DEVICE_FUNCTION void prefetch_later_tile() const {
    if (const int64_t block = blockIdx.x + blocks_ahead; block < gridDim.x) {
      const auto [number, group] = tiles.groups.divide(static_cast<int>(block));
      if (blocks_ahead > 0) {
        tiles.prefetch_tile(number, group);
      }
      look_back.prefetch_slots(group, number);
    }
  }

  // The last warp publishes the tile's total, while the others each look back at one level of the
  // tree. Gives the state of the first row's segment, which starts in `first_tile`, before the
  // tile.
  WEFT_DEVICE_FUNCTION State exchange_totals(const Tile& tile, int first_tile,
                                             Shared& shared) const {
    __shared__ State of_levels[LookBack<Config, Fold>::k_most_levels][Shape::k_columns];
    const auto levels = static_cast<int>(look_back.levels);
    const int warp = threadIdx.x / k_warp_threads;
    const bool is_needed = first_tile < tile.number;
    if (warp == k_warps - 1) {
      const auto whole = shared.lanes.whole();
      look_back.publish({tile.group, tile.number, whole.reaches_head ? tile.number : first_tile},
                        whole.state);
    } else if (is_needed) {
#pragma unroll 1
      for (int level = warp; level < levels; level += k_warps - 1) {
        const State state =
            look_back.earlier_siblings({tile.group, tile.number, first_tile}, level);
        if (threadIdx.x % k_warp_threads < Shape::k_columns) {
          of_levels[level][Shape::own_column()] = state;
        }
      }
    }
    State carried = scalar::neutral<Fold>();
    if (is_needed) {
      __syncthreads();
#pragma unroll 1
      for (int level = 0; level < levels; ++level) {
        carried = Fold::merge(of_levels[level][Shape::own_column()], carried);
      }
    }
    return carried;
  }

  WEFT_DEVICE_FUNCTION void mark_cuts(const Tile& tile, bool starts_with_head,
                                      Shared& shared) const {
    tiles.cuts.prefetch_tile(tile.first_cut, tile.end_cut);
    if (threadIdx.x < Shape::k_lanes) {
      shared.heads[threadIdx.x] = threadIdx.x == 0 && starts_with_head ? 1 : 0;
    }
    __syncthreads();
    tiles.cuts.each_piece(tile.first_row, tile.first_cut, tile.end_cut, threadIdx.x, k_block_size,
                          [&](Piece piece) {
                            if (const unsigned row = piece.end; row < Shape::k_rows) {
                              atomicOr(&shared.heads[row / k_items], 1U << (row % k_items));
                            }
                          });
  }

  // Bit i is set if the thread's item i is a head.
  WEFT_DEVICE_FUNCTION uint32_t find_heads(const Tile& tile, const Elements& elements,
                                           Shared& shared) const {
    const int own_row = Shape::own_lane() * k_items;
    const Index first = tile.first_row + own_row;
    const auto start_line = [&](Index item) {
      elements.start_line(shared.cells.at(own_row + item),
                          tiles.rows.at(first + item, tile.column));
      return 1U << item;
    };
    uint32_t heads = 0;
    if constexpr (Config::k_has_cuts != 0) {
      heads = shared.heads[Shape::own_lane()];
    } else if constexpr (Config::k_has_lines != 0) {
      const auto length = static_cast<Index>(tiles.line_length.value);
      const Index rest = tiles.line_length.divide(first).rest;
      const Index end = least<Index>(k_items, tile.end_row - first);
#pragma unroll 1
      for (Index item = rest > 0 ? length - rest : 0; item < end; item += length) {
        heads |= start_line(item);
      }
    } else if (first == 0) {
      heads = start_line(0);
    }
    __syncwarp();  // The changed cells are next read as another type.
    return heads;
  }

  // Calls visit(cell, is_head) for each of the thread's items, and keeps the cells if they change.
  // They stay in shared memory, which leaves registers for more blocks.
  template <bool Changes, class Visit>
  static WEFT_DEVICE_FUNCTION void each_item(uint32_t heads, Shared& shared, const Visit& visit) {
    // Unrolling takes long to compile, and gains nothing where cells move in chunks.
    constexpr int k_unrolled = Shape::k_columns > 1 ? k_items / k_batch : 1;
#pragma unroll k_unrolled
    for (int first = 0; first < k_items; first += k_batch, heads >>= k_batch) {
      const int row = (Shape::own_lane() * k_items) + first;
      Cell batch[k_batch];
      shared.cells.read(row, batch);
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        visit(batch[i], (k_has_heads || i == 0) && ((heads >> i) & 1U) != 0);
      }
      if constexpr (Changes) {
        shared.cells.write(row, batch);
      }
    }
  }

  // Since the thread's last head.
  static WEFT_DEVICE_FUNCTION State total_of_items(const Elements& elements, uint32_t heads,
                                                   Shared& shared) {
    State total = scalar::neutral<Fold>();
    each_item<false>(heads, shared, [&](Cell cell, bool is_head) {
      const State item = elements.state_of(cell, is_head);
      total = is_head ? item : Fold::merge(total, item);
    });
    return total;
  }

  WEFT_DEVICE_FUNCTION void finish_items(const Elements& elements, State before, uint32_t heads,
                                         Shared& shared) const {
    // Where merging rounds, the thread's items are kept apart from all that precedes them.
    constexpr bool k_rounds = Config::k_rounds != 0;
    State own = k_rounds ? scalar::neutral<Fold>() : before;
    State previous = before;
    each_item<true>(heads, shared, [&](Cell& cell, bool is_head) {
      const State item = elements.state_of(cell, is_head);
      own = is_head ? item : Fold::merge(own, item);
      before = is_head ? scalar::neutral<Fold>() : before;
      const State inclusive = k_rounds ? Fold::merge(before, own) : own;
      if constexpr (k_kind == ScanKind::exclusive) {
        cell = Elements::cell_of(
            is_head ? scalar::from_word<typename Config::Value>(tiles.of_nothing) : previous);
        previous = inclusive;
      } else {
        cell = Elements::cell_of(inclusive);
      }
    });
  }

  WEFT_DEVICE_FUNCTION void store(const Tile& tile, Shared& shared) const {
    if constexpr (Config::k_copies_output != 0) {
      shared.cells.copy_to(tiles.template start_in<Cell>(k_output, tile), tile.rows());
    } else {
      constexpr int k_stores = k_items < 32 ? k_items : 32;
#pragma unroll 1
      for (int first = 0; first < k_items; first += k_stores) {
        const int first_row = (first * Shape::k_lanes) + Shape::own_lane();
#pragma unroll
        for (int i = 0; i < k_stores; ++i) {
          const int row = first_row + (i * Shape::k_lanes);
          const auto result = Elements::output_of(shared.cells.striped(first_row, i));
          const Index offset = tiles.rows.at(tile.first_row + row, tile.column).of[k_output];
          if (row < tile.rows() && is_own_sector(offset)) {
            store_element(tiles.operands.data[k_output], offset, result);
          }
        }
      }
    }
  }

  // Two blocks that write parts of one sector of memory are slow. So where rows start anywhere,
  // neighbouring groups both compute a sector's worth of columns, and each writes whole sectors.
  WEFT_DEVICE_FUNCTION bool is_own_sector(Index offset) const {
    if constexpr (Config::k_skew == 0) {
      return true;
    } else {
      const auto address = reinterpret_cast<uint64_t>(tiles.operands.data[k_output].get());
      const int place =
          (static_cast<int>(address / sizeof(typename Config::Output) % Config::k_skew) + offset) &
          (Config::k_skew - 1);
      const int sector_start = Shape::own_column() - place;
      return sector_start > 0 && sector_start <= Shape::k_columns - Config::k_skew;
    }
  }
};

}  // namespace weft::impl::device
