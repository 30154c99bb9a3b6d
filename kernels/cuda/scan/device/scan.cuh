// A single-pass scan with decoupled look-back over a fixed tree, segmented by head flags.
//
// A block loads a tile into shared memory (tiles.cuh), and flags the heads: the rows where a line
// or a segment starts. Each thread folds its own items, and the block scans those totals
// (block_scan.cuh). It publishes the tile's total and looks back for what precedes the tile
// (look_back.cuh). Each thread then scans its items from their prefix, and the tile is stored. What
// a thread does depends on the fold: see WorkOf.
//
// Where there are many lines of a few tiles, each block instead takes whole lines, tile after tile,
// and waits for no other (Config::k_is_serial).
#pragma once

#include "kernels/cuda/scan/device/exact_work.cuh"
#include "kernels/cuda/scan/device/look_back.cuh"
#include "kernels/cuda/scan/device/quick_folds.cuh"
#include "kernels/cuda/scan/device/recurrence_work.cuh"
#include "kernels/cuda/scan/device/running_work.cuh"

namespace weft::impl::cuda::device {

template <class Config, class Fold = typename Config::Fold,
          bool IsLinear = k_scan_kind<Config> == ScanKind::linear>
struct WorkOf {
  using Type = ExactWork<Config, FoldedElements<Config>, QuickFold<Fold>>;
};
template <class Config, scalar::Float T>
struct WorkOf<Config, scalar::Sum<T, false>, false> {
  using Type = RunningWork<Config, scalar::RunningSum<T>>;
};
template <class Config, scalar::Float T>
struct WorkOf<Config, scalar::Prod<T, false>, false> {
  using Type = RunningWork<Config, scalar::RunningProduct<T>>;
};
template <class Config, class Fold>
  requires(!scalar::Float<typename Config::Value>)
struct WorkOf<Config, Fold, true> {
  using Type = ExactWork<Config, LinearElements<Config>, scalar::Linear<typename Config::Value>>;
};
template <class Config, class Fold>
  requires scalar::Float<typename Config::Value>
struct WorkOf<Config, Fold, true> {
  using Type = RecurrenceWork<Config>;
};

template <class Config>
struct Scan {
  using Index = typename Config::Index;
  using Work = typename WorkOf<Config>::Type;
  using Elements = typename Work::Elements;
  using Fold = typename Work::Fold;
  using Entry = typename Elements::Entry;
  using State = typename Fold::State;
  using Shape = TileShape<Config>;
  using Tiles = ScanTiles<Config>;
  using Tile = typename Tiles::Tile;
  using Place = typename Tiles::Place;
  using Tree = LookBack<Config, Fold>;
  static constexpr int k_output = Config::k_first_output;
  static constexpr int k_items = Config::k_items;
  static constexpr int k_warps = k_block_size / k_warp_size;
  static constexpr bool k_has_next = Config::k_looks_back != 0 || Config::k_is_serial != 0;

  Tree look_back;
  ScanParameters parameters;
  Tiles tiles;

  struct Shared {
    SharedTile<Config, Entry> entries;
    typename Work::Scanner scanner;
    // What precedes the tile's end, if another follows.
    State totals[k_has_next ? Shape::k_columns : 1];
    bool has_head;
    uint32_t heads[Config::k_is_segmented != 0 ? Shape::k_thread_rows : 1];
  };

  WEFT_DEVICE_FUNCTION void prepare() const {
    look_back.clear(Tiles::grid_thread(), Tiles::grid_threads());
    if constexpr (Config::k_is_segmented != 0) {
      tiles.inspect_boundaries(1, [](int64_t /*column*/, int64_t /*segment*/) {});
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ Shared shared;
    Tile tile = tiles.locate_tile();
    State carried = Fold::identity();
    if constexpr (Config::k_is_serial != 0) {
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
    const Elements elements(tiles, tile);
    int64_t start = 0;  // of the segment or line that holds the first row
    tiles.load(
        tile, shared.entries, [&](Place place) { return elements.read(place); },
        [&] {
          if constexpr (Config::k_looks_back != 0) {
            prefetch_later_tile();
          }
          if constexpr (Config::k_is_segmented != 0) {
            start = tiles.boundaries.before(tile.first_boundary);
            flag_heads(tile, start == tile.first_row, shared);
          } else if constexpr (Config::k_has_lines != 0) {
            start =
                tile.first_row - divide<Index>(tile.first_row, tiles.parameters.line_length).rest;
          }
        });
    Work work{elements, {shared.entries}};
    find_heads(tile, work, shared);
    const bool has_rows = work.items.first_row() < tile.rows();
    if (has_rows) {
      work.find_total();
    }
    work.scan(shared.scanner);
    if (k_has_next && Shape::own_thread_row() == Shape::k_thread_rows - 1) {
      const Prefix<Fold> end = work.after_items();
      shared.totals[Shape::own_column()] = end.state;
      if (Shape::own_column() == 0) {
        shared.has_head = end.reaches_head;
      }
    }

    const auto finish = [&](const auto& carries) {
      if (has_rows) {
        work.finish(carries, tiles.parameters.of_nothing.template as<typename Config::Value>());
      }
      __syncthreads();
    };
    if constexpr (Config::k_looks_back != 0) {
      finish(exchange_totals(tile, static_cast<int>(start / Shape::k_rows), shared));
    } else if constexpr (Config::k_is_serial != 0) {
      finish(OneCarry<State>{carried});
      carried =
          Prefix<Fold>{shared.totals[Shape::own_column()], shared.has_head}.continuing(carried);
    } else {
      finish(NoCarries());
    }
    if (tile.has_column) {
      store(tile, shared);
    }
  }

  // Blocks that wait for each other move in step, and would leave the memory idle while they
  // compute. So each has the cache fetch what a later block will need.
  WEFT_DEVICE_FUNCTION void prefetch_later_tile() const {
    if (const int64_t block = blockIdx.x + parameters.blocks_ahead; block < gridDim.x) {
      const auto [number, group] = divide(static_cast<int>(block), tiles.parameters.groups);
      if (parameters.blocks_ahead > 0) {
        tiles.prefetch_tile(number, group);
      }
      look_back.prefetch_slots(group, number);
    }
  }

  // The last warp publishes the tile's total, while the others each look back at one level of the
  // tree. The first row's segment starts in `first_tile`.
  WEFT_DEVICE_FUNCTION Carries<State, Shape::k_columns> exchange_totals(const Tile& tile,
                                                                        int first_tile,
                                                                        Shared& shared) const {
    __shared__ State of_levels[Tree::k_usable_levels][Shape::k_columns];
    const auto levels = static_cast<int>(look_back.levels);
    // The shuffle shows the compiler that no warp diverges here, so it needs no code for that.
    const int warp = from_thread(static_cast<int>(threadIdx.x / k_warp_size), 0);
    const bool is_needed = first_tile < tile.number;
    if (warp == k_warps - 1) {
      __syncwarp();  // It has the last thread row.
      look_back.publish({tile.group, tile.number, shared.has_head ? tile.number : first_tile},
                        shared.totals[Shape::own_column()]);
    } else if (is_needed) {
#pragma unroll 1
      for (int level = warp; level < levels; level += k_warps - 1) {
        const State state =
            look_back.earlier_siblings({tile.group, tile.number, first_tile}, level);
        if (threadIdx.x % k_warp_size < Shape::k_columns) {
          of_levels[level][Shape::own_column()] = state;
        }
      }
    }
    if (is_needed) {
      __syncthreads();
    }
    return {&of_levels[0][Shape::own_column()], is_needed ? levels : 0};
  }

  WEFT_DEVICE_FUNCTION void flag_heads(const Tile& tile, bool starts_with_head,
                                       Shared& shared) const {
    tiles.boundaries.prefetch_tile(tile.first_boundary, tile.end_boundary);
    if (threadIdx.x < Shape::k_thread_rows) {
      shared.heads[threadIdx.x] = threadIdx.x == 0 && starts_with_head ? 1 : 0;
    }
    __syncthreads();
    tiles.boundaries.each_piece(tile.first_row, tile.first_boundary, tile.end_boundary, threadIdx.x,
                                k_block_size, [&](Piece piece) {
                                  if (const unsigned row = piece.end; row < Shape::k_rows) {
                                    atomicOr(&shared.heads[row / k_items], 1U << (row % k_items));
                                  }
                                });
  }

  WEFT_DEVICE_FUNCTION void find_heads(const Tile& tile, Work& work, Shared& shared) const {
    const Index first = tile.first_row + work.items.first_row();
    const auto start_line = [&](int item) {
      work.start_line(item);
      return 1U << item;
    };
    uint32_t heads = 0;
    if constexpr (Config::k_is_segmented != 0) {
      heads = shared.heads[Shape::own_thread_row()];
    } else if constexpr (Config::k_has_lines != 0) {
      const auto length = static_cast<Index>(tiles.parameters.line_length.value);
      const Index rest = divide<Index>(first, tiles.parameters.line_length).rest;
      const Index end = least<Index>(k_items, tile.end_row - first);
#pragma unroll 1
      for (Index item = rest > 0 ? length - rest : 0; item < end; item += length) {
        heads |= start_line(item);
      }
    } else if (first == 0) {
      heads = start_line(0);
    }
    __syncwarp();  // The changed entries are next read as another type.
    work.items.heads = {heads};
  }

  WEFT_DEVICE_FUNCTION void store(const Tile& tile, Shared& shared) const {
    if constexpr (Config::k_copies_output != 0) {
      shared.entries.copy_to(tiles.template start_in<Entry>(k_output, tile), tile.rows());
    } else {
      constexpr int k_stores =
          k_items < scan_tuning::k_most_stores ? k_items : scan_tuning::k_most_stores;
      static_assert(Shape::k_columns == 1 || k_stores == k_items, "see striped()");
      // Then all of a thread's rows start at the same place in a sector.
      constexpr bool k_keeps_place =
          Config::k_row_rank == 1 &&
          Shape::k_thread_rows % (Config::k_skew > 0 ? Config::k_skew : 1) == 0;
#pragma unroll 1
      for (int first = 0; first < k_items; first += k_stores) {
        const int first_row = (first * Shape::k_thread_rows) + Shape::own_thread_row();
        const auto offset_of = [&](int row) {
          return tiles.rows.at(tile.first_row + row, tile.column).of[k_output];
        };
        const int rows = !k_keeps_place || is_own_sector(offset_of(first_row)) ? tile.rows() : 0;
#pragma unroll
        for (int i = 0; i < k_stores; ++i) {
          const int row = first_row + (i * Shape::k_thread_rows);
          const auto result = Elements::output_of(shared.entries.striped(first_row, i));
          const Index offset = offset_of(row);
          if (row < rows && (k_keeps_place || is_own_sector(offset))) {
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

}  // namespace weft::impl::cuda::device
