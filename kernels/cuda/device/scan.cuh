// Scans, in one pass over memory.
//
// Tiles learn what precedes them by looking back (Config::k_is_chained). Where there are many lines
// of a few tiles, each block instead walks through whole lines, and waits for no other.
#pragma once

#include "kernels/cuda/device/scan_tiles.cuh"

namespace weft::impl::device {

enum class ScanKind { inclusive, exclusive, linear };

// A cell is an element's state, unless a linear scan has one factor for each column: then it is the
// term alone, and a tile holds twice as many.
template <class Config, bool IsLinear = Config::k_kind == static_cast<int>(ScanKind::linear),
          bool HasOneFactor = Config::k_has_one_factor != 0>
struct ScanTypes {
  using Fold = typename Config::Fold;
  using Cell = typename Config::Value;
};
template <class Config>
struct ScanTypes<Config, true, true> {
  using Fold = scalar::Linear<typename Config::Value>;
  using Cell = typename Config::Value;
};
template <class Config>
struct ScanTypes<Config, true, false> {
  using Fold = scalar::Linear<typename Config::Value>;
  using Cell = typename Fold::State;
};

template <class Config>
struct Scan {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Fold = typename ScanTypes<Config>::Fold;
  using Cell = typename ScanTypes<Config>::Cell;
  using State = typename Fold::State;
  using Tiles = ScanTiles<Config, Fold, Cell>;
  using Tile = typename Tiles::Tile;
  using Shared = typename Tiles::Shared;
  using Place = typename Tiles::Place;
  static constexpr auto k_kind = static_cast<ScanKind>(Config::k_kind);
  static constexpr int k_output = Config::k_inputs;
  static constexpr int k_items = Config::k_items;

  LookBack<Config, Fold> look_back;
  Tiles tiles;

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
      for (; tile.first_row < tile.end_row; tile.first_row += Tiles::k_tile_rows) {
        scan_tile(tile, carried, shared);
        __syncthreads();
      }
    } else {
      scan_tile(tile, carried, shared);
    }
  }

  WEFT_DEVICE_FUNCTION void scan_tile(Tile& tile, State& carried, Shared& shared) const {
    const Value factor = Config::k_has_one_factor != 0 ? evaluate(tile.column, true) : Value();
    tiles.load(tile, shared, [&](Place place) {
      if constexpr (k_kind == ScanKind::linear) {
        return cell_of(Fold::step(Config::k_has_one_factor != 0 ? factor : evaluate(place, true),
                                  evaluate(place)));
      } else {
        return Fold::lift(evaluate(place), 0);
      }
    });
    const uint32_t heads = find_heads(tile, factor, shared);

    const State total = scan_items(heads, factor, shared, [](int /*item*/, State /*state*/) {});
    const typename Tiles::Prefix in_tile = Tiles::scan_lanes(total, heads != 0, shared);
    if constexpr (Config::k_is_chained != 0) {
      carried = exchange_totals(tile, shared);
    }
    const State before = in_tile.continuing(carried);
    if constexpr (Config::k_walks != 0) {
      carried = Tiles::merge_bands(Tiles::k_bands, shared).continuing(carried);
    }
    finish_items(before, heads, factor, shared);
    __syncthreads();
    if (tile.has_column) {
      store(tile, shared);
    }
  }

  // The last warp publishes the tile's total, while the others each look back at one level of the
  // tree. Gives the state of the first row's segment before the tile.
  WEFT_DEVICE_FUNCTION State exchange_totals(const Tile& tile, Shared& shared) const {
    __shared__ State of_levels[LookBack<Config, Fold>::k_most_levels][Tiles::k_columns];
    const auto levels = static_cast<int>(look_back.levels);
    const auto first_tile = static_cast<int>(tile.segment_start / Tiles::k_tile_rows);
    const int warp = threadIdx.x / k_warp_threads;
    const bool is_needed = first_tile < tile.number;
    if (warp == Tiles::k_warps - 1) {
      const auto whole = Tiles::merge_bands(Tiles::k_bands, shared);
      look_back.publish({tile.group, tile.number, whole.reaches_head ? tile.number : first_tile},
                        whole.state);
    } else if (is_needed) {
      for (int level = warp; level < levels; level += Tiles::k_warps - 1) {
        const State state =
            look_back.earlier_siblings({tile.group, tile.number, first_tile}, level);
        if (threadIdx.x % k_warp_threads < Tiles::k_columns) {
          of_levels[level][Tiles::own_column()] = state;
        }
      }
    }
    State carried = scalar::neutral<Fold>();
    if (is_needed) {
      __syncthreads();
#pragma unroll 1
      for (int level = 0; level < levels; ++level) {
        carried = Fold::merge(of_levels[level][Tiles::own_column()], carried);
      }
    }
    return carried;
  }

  static WEFT_DEVICE_FUNCTION Cell cell_of(State state) {
    if constexpr (Config::k_has_one_factor != 0) {
      return state.term;
    } else {
      return state;
    }
  }

  static WEFT_DEVICE_FUNCTION State state_of(Cell cell, Value factor) {
    if constexpr (Config::k_has_one_factor != 0) {
      return {factor, cell};
    } else {
      return cell;
    }
  }

  // The program of a linear scan takes two more inputs, which choose the value that it gives.
  WEFT_DEVICE_FUNCTION Value evaluate(Place place, bool factor = false,
                                      bool initial = false) const {
    uint64_t inputs[k_output + 2];
    Config::Inputs::each([&]<class In>(In) {
      inputs[In::k_number] =
          load_element<In::k_size>(tiles.operands.data[In::k_number], place.of[In::k_number]);
    });
    inputs[k_output] = factor;
    inputs[k_output + 1] = initial;
    return Config::apply(inputs, tiles.operands.uniforms);
  }

  // Bit i is set if the thread's item i is a head. Those of a linear scan are given their results.
  WEFT_DEVICE_FUNCTION uint32_t find_heads(const Tile& tile, Value factor, Shared& shared) const {
    const Index first = tile.first_row + (Tiles::own_lane() * k_items);
    const auto start_line = [&](Index item) {
      if constexpr (k_kind == ScanKind::linear) {
        const Place place = tiles.rows.at(first + item, tile.column);
        Cell& cell = shared.at(Tiles::own_lane(), item);
        cell = cell_of({0, Config::k_has_initial != 0
                               ? Fold::apply(state_of(cell, factor), evaluate(place, false, true))
                               : evaluate(place)});
      }
      return 1U << item;
    };
    if constexpr (Config::k_has_cuts != 0) {
      return shared.heads[Tiles::own_lane()];
    } else if constexpr (Config::k_has_lines != 0) {
      const auto length = static_cast<Index>(tiles.line_length.value);
      const Index rest = tiles.line_length.divide(first).rest;
      const Index end = least<Index>(k_items, tile.end_row - first);
      uint32_t heads = 0;
#pragma unroll 1
      for (Index item = rest > 0 ? length - rest : 0; item < end; item += length) {
        heads |= start_line(item);
      }
      return heads;
    } else {
      return first == 0 ? start_line(0) : 0;
    }
  }

  // Calls visit(item, state) with the state of each of the thread's items, back to a head or else
  // to its first. The items stay in shared memory, which leaves registers for more blocks.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION State scan_items(uint32_t heads, Value factor, Shared& shared,
                                               const Visit& visit) {
    State state;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const State item = state_of(shared.at(Tiles::own_lane(), i), factor);
      state = i == 0 || ((heads >> i) & 1U) != 0 ? item : Fold::merge(state, item);
      visit(i, state);
    }
    return state;
  }

  WEFT_DEVICE_FUNCTION void finish_items(State before, uint32_t heads, Value factor,
                                         Shared& shared) const {
    State previous = before;
    scan_items(heads, factor, shared, [&](int item, State own) {
      const bool is_head = ((heads >> item) & 1U) != 0;
      before = is_head ? scalar::neutral<Fold>() : before;
      State result = Fold::merge(before, own);
      if constexpr (k_kind == ScanKind::exclusive) {
        const State inclusive = result;
        result = is_head ? scalar::from_word<State>(tiles.of_nothing) : previous;
        previous = inclusive;
      }
      shared.at(Tiles::own_lane(), item) = cell_of(result);
    });
  }

  WEFT_DEVICE_FUNCTION void store(const Tile& tile, Shared& shared) const {
    const auto rows_left =
        static_cast<int>(least<Index>(tile.end_row - tile.first_row, Tiles::k_tile_rows));
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const int row = (i * Tiles::k_lanes) + Tiles::own_lane();
      const Value result = Fold::finish(state_of(shared.striped(Tiles::own_lane(), i), {}), {});
      const Index offset = tiles.rows.at(tile.first_row + row, tile.column).of[k_output];
      if (row < rows_left && is_own_sector(offset)) {
        store_element(tiles.operands.data[k_output], offset,
                      scalar::cast<typename Config::Output>(result));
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
      const int sector_start = Tiles::own_column() - place;
      return sector_start > 0 && sector_start <= Tiles::k_columns - Config::k_skew;
    }
  }
};

}  // namespace weft::impl::device
