// Scans and segmented reductions, in one pass over memory.
//
// The work is a matrix whose columns are scanned: its rows are lines laid end to end, and its
// columns are lines side by side. A block takes a tile of Config::k_columns columns, with its
// threads in lanes of that many. The tile passes through shared memory, so that a warp reads and
// writes neighbouring rows, while each thread scans Config::k_items consecutive ones. A row where
// the scan restarts, at the start of a line or a segment, is a head.
//
// Tiles learn what precedes them by looking back (Config::k_is_chained). Where there are many lines
// of a few tiles, each block instead walks through whole lines, and waits for no other.
#pragma once

#include "kernels/cuda/device/scan_cuts.cuh"
#include "kernels/cuda/device/scan_look_back.cuh"

namespace weft::impl::device {

enum class ScanKind { inclusive, exclusive, linear, totals };

template <class Config, bool IsLinear>
struct ScanFold {
  using Type = typename Config::Fold;
};
template <class Config>
struct ScanFold<Config, true> {
  using Type = scalar::Linear<typename Config::Value>;
};

template <class Config>
struct Scan {
  static constexpr auto k_kind = static_cast<ScanKind>(Config::k_kind);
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
  using Value = typename Config::Value;
  using Fold = typename ScanFold<Config, k_kind == ScanKind::linear>::Type;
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
  LookBack<Config, Fold> look_back;
  Cuts<Config, k_tile_rows> cuts;

  struct Shared {
    // Each lane has a spare row, which keeps lanes on different banks and holds a band's total.
    State states[k_lanes][k_items + 1][k_columns];
    uint32_t heads[Config::k_has_cuts != 0 ? k_lanes : 1];
    bool band_has_head[k_bands];

    WEFT_DEVICE_FUNCTION State& at(unsigned row) {
      return states[row / k_items][row % k_items][own_column()];
    }
    // at(row + steps * k_lanes), at a constant distance from at(row) where the tile allows.
    WEFT_DEVICE_FUNCTION State& striped(unsigned row, int steps) {
      if constexpr (k_lanes % k_items == 0) {
        return states[(row / k_items) + (steps * (k_lanes / k_items))][row % k_items][own_column()];
      } else {
        return at(row + (steps * k_lanes));
      }
    }
    WEFT_DEVICE_FUNCTION State& band_total(int band) {
      return states[band * k_band_lanes][k_items][own_column()];
    }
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

  WEFT_DEVICE_FUNCTION void prepare() const {
    look_back.clear(grid_thread(), grid_threads());
    if constexpr (Config::k_has_cuts != 0) {
      cuts.find_tile_starts(grid_thread(), grid_threads());
    }
  }

  // Reports bad offsets, and writes the results of empty segments.
  WEFT_DEVICE_FUNCTION void check_cuts() const {
    if constexpr (Config::k_has_cuts != 0) {
      const int64_t copies = k_kind == ScanKind::totals ? column_count : 1;
      bool is_bad = false;
#pragma unroll 4
      for (int64_t i = grid_thread(); i < cuts.count * copies; i += grid_threads()) {
        const int64_t cut = copies > 1 ? i / copies : i;
        const int64_t start = cut > 0 ? cuts[cut - 1] : 0;
        const int64_t stop = cuts[cut];
        is_bad = is_bad || stop < 0 || stop < start;
        if (k_kind == ScanKind::totals && cut > 0 && stop <= start) {
          store_total(columns.at(i - (cut * copies)), cut - 1,
                      scalar::from_word<typename Fold::Result>(of_nothing));
        }
      }
      if (__syncthreads_or(is_bad) != 0 && threadIdx.x == 0) {
        cuts.report.raise();
      }
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    __shared__ Shared shared;
    Tile tile = locate_tile();
    State carried = scalar::neutral<Fold>();
    if constexpr (Config::k_walks != 0) {
#pragma unroll 1
      for (; tile.first_row < tile.end_row; tile.first_row += k_tile_rows) {
        scan_tile(tile, carried, shared);
        __syncthreads();
      }
    } else {
      scan_tile(tile, carried, shared);
    }
  }

  WEFT_DEVICE_FUNCTION void scan_tile(const Tile& tile, State& carried, Shared& shared) const {
    load(tile, shared);
    const uint32_t heads = find_heads(tile, shared);

    const State total = scan_items(heads, shared, [](int /*item*/, State /*state*/) {});
    Prefix before = scan_lanes(total, heads != 0, shared);
    const bool has_results = k_kind != ScanKind::totals || tile.first_cut < tile.end_cut;
    if constexpr (Config::k_is_chained != 0) {
      carried = exchange_totals(tile, has_results, shared);
    }
    before.state = before.continuing(carried);
    if constexpr (Config::k_walks != 0) {
      carried = merge_bands(k_bands, shared).continuing(carried);
    }
    if (has_results) {
      finish_items(before.state, heads, shared);
      __syncthreads();
      store(tile, shared);
    }
  }

  WEFT_DEVICE_FUNCTION Tile locate_tile() const {
    const auto [number, group] = groups.divide(blockIdx.x);
    const Index column = ((static_cast<Index>(first_group) + group) * k_columns) + own_column();
    Tile tile{number,
              group,
              static_cast<Index>(number) * k_tile_rows,
              static_cast<Index>(row_count),
              columns.at(least<Index>(column, column_count - 1)),
              column < column_count};
    if constexpr (Config::k_walks != 0) {
      tile.first_row = number * static_cast<Index>(walk_rows);
      tile.end_row = least<Index>(tile.first_row + walk_rows, row_count);
    } else if constexpr (Config::k_has_cuts != 0) {
      tile.segment_start = cuts.starts[number].segment_start;
      tile.first_cut = cuts.starts[number].next_cut;
      tile.end_cut = cuts.starts[number + 1].next_cut;
    } else if constexpr (Config::k_has_lines != 0) {
      tile.segment_start = tile.first_row - line_length.divide(tile.first_row).rest;
    }
    return tile;
  }

  // The program of a linear scan takes two more inputs, which choose the value that it gives.
  WEFT_DEVICE_FUNCTION Value evaluate(Place place, bool factor = false,
                                      bool initial = false) const {
    uint64_t inputs[k_output + 2];
    Config::Inputs::each([&]<class In>(In) {
      inputs[In::k_number] =
          load_element<In::k_size>(operands.data[In::k_number], place.of[In::k_number]);
    });
    inputs[k_output] = factor;
    inputs[k_output + 1] = initial;
    return Config::apply(inputs, operands.uniforms);
  }

  WEFT_DEVICE_FUNCTION State lift(const Tile& tile, Index row) const {
    const Place place = rows.at(row, tile.column);
    if constexpr (k_kind == ScanKind::linear) {
      return Fold::step(evaluate(place, true), evaluate(place));
    } else {
      return Fold::lift(evaluate(place), row);
    }
  }

  // Rows past the end repeat the last. No result depends on them.
  WEFT_DEVICE_FUNCTION void load(const Tile& tile, Shared& shared) const {
    constexpr int k_batch = k_items < Config::k_in_flight ? k_items : Config::k_in_flight;
#pragma unroll 1
    for (int first = 0; first < k_items; first += k_batch) {
      const int row = (first * k_lanes) + own_lane();
      State loaded[k_batch];
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        loaded[i] =
            lift(tile, least<Index>(tile.first_row + row + (i * k_lanes), tile.end_row - 1));
      }
      if (Config::k_has_cuts != 0 && first == 0) {
        mark_cuts(tile, shared);
      }
#pragma unroll
      for (int i = 0; i < k_batch; ++i) {
        shared.striped(row, i) = loaded[i];
      }
    }
    __syncthreads();
  }

  WEFT_DEVICE_FUNCTION void mark_cuts(const Tile& tile, Shared& shared) const {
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

  // Bit i is set if the thread's item i is a head. Those of a linear scan are given their states.
  WEFT_DEVICE_FUNCTION uint32_t find_heads(const Tile& tile, Shared& shared) const {
    const Index first = tile.first_row + (own_lane() * k_items);
    const auto start_line = [&](Index item) {
      if constexpr (k_kind == ScanKind::linear) {
        const Place place = rows.at(first + item, tile.column);
        State& state = shared.states[own_lane()][item][own_column()];
        state = {0, Config::k_has_initial != 0 ? Fold::apply(state, evaluate(place, false, true))
                                               : evaluate(place)};
      }
      return 1U << item;
    };
    if constexpr (Config::k_has_cuts != 0) {
      return shared.heads[own_lane()];
    } else if constexpr (Config::k_has_lines != 0) {
      const auto length = static_cast<Index>(line_length.value);
      const Index rest = line_length.divide(first).rest;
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

  // The last warp publishes the tile's total, while the others each look back at one level of the
  // tree. Gives the state of the first row's segment before the tile.
  WEFT_DEVICE_FUNCTION State exchange_totals(const Tile& tile, bool is_needed,
                                             Shared& shared) const {
    __shared__ State of_levels[LookBack<Config, Fold>::k_most_levels][k_columns];
    const auto levels = static_cast<int>(look_back.levels);
    const auto first_tile = static_cast<int>(tile.segment_start / k_tile_rows);
    const int warp = threadIdx.x / k_warp_threads;
    is_needed = is_needed && first_tile < tile.number;
    if (warp == k_warps - 1) {
      const Prefix whole = merge_bands(k_bands, shared);
      look_back.publish({tile.group, tile.number, whole.reaches_head ? tile.number : first_tile},
                        whole.state);
    } else if (is_needed) {
      for (int level = warp; level < levels; level += k_warps - 1) {
        const State state =
            look_back.earlier_siblings({tile.group, tile.number, first_tile}, level);
        if (threadIdx.x % k_warp_threads < k_columns) {
          of_levels[level][own_column()] = state;
        }
      }
    }
    State carried = scalar::neutral<Fold>();
    if (is_needed) {
      __syncthreads();
#pragma unroll 1
      for (int level = 0; level < levels; ++level) {
        carried = Fold::merge(of_levels[level][own_column()], carried);
      }
    }
    return carried;
  }

  // Calls visit(item, state) with the state of each of the thread's items, back to a head or else
  // to its first. The items stay in shared memory, which leaves registers for more blocks.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION State scan_items(uint32_t heads, Shared& shared, const Visit& visit) {
    State state;
#pragma unroll
    for (int i = 0; i < k_items; ++i) {
      const State item = shared.states[own_lane()][i][own_column()];
      state = i == 0 || ((heads >> i) & 1U) != 0 ? item : Fold::merge(state, item);
      visit(i, state);
    }
    return state;
  }

  WEFT_DEVICE_FUNCTION void finish_items(State before, uint32_t heads, Shared& shared) const {
    State previous = before;
    scan_items(heads, shared, [&](int item, State own) {
      const bool is_head = ((heads >> item) & 1U) != 0;
      before = is_head ? scalar::neutral<Fold>() : before;
      State result = Fold::merge(before, own);
      if constexpr (k_kind == ScanKind::exclusive) {
        const State inclusive = result;
        result = is_head ? scalar::from_word<State>(of_nothing) : previous;
        previous = inclusive;
      }
      shared.states[own_lane()][item][own_column()] = result;
    });
  }

  WEFT_DEVICE_FUNCTION void store_total(Place column, int64_t segment,
                                        typename Fold::Result result) const {
    store_element(operands.data[k_output],
                  column.of[k_output] + (segment * rows.axes[0].strides[k_output]),
                  scalar::cast<typename Config::Output>(result));
  }

  WEFT_DEVICE_FUNCTION void store(const Tile& tile, Shared& shared) const {
    if (!tile.has_column) {
      return;
    }
    if constexpr (k_kind == ScanKind::totals) {
      const auto end_segment = [&](int64_t cut, int end) {
        const int64_t count = cut > 0 ? tile.first_row + end - cuts[cut - 1] : 0;
        if (count > 0) {
          store_total(tile.column, cut - 1, Fold::finish(shared.at(end - 1), {count, correction}));
        }
      };
      cuts.each_in_tile(tile.first_row, tile.first_cut, tile.end_cut, own_lane(), k_lanes,
                        end_segment);
    } else {
      const auto rows_left =
          static_cast<int>(least<Index>(tile.end_row - tile.first_row, k_tile_rows));
#pragma unroll
      for (int i = 0; i < k_items; ++i) {
        const int row = (i * k_lanes) + own_lane();
        const auto result =
            scalar::cast<typename Config::Output>(Fold::finish(shared.striped(own_lane(), i), {}));
        if (row < rows_left) {
          store_element(operands.data[k_output],
                        rows.at(tile.first_row + row, tile.column).of[k_output], result);
        }
      }
    }
  }
};

}  // namespace weft::impl::device
