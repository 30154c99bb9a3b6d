// An elementwise task in which some inputs lie along the output's columns. Each block takes a tile,
// reads those inputs in their own order, and turns them in shared memory.
//
// Narrow elements are read Config::k_grain at a time, and written in packets of Config::k_width.
// With Config::k_shifts_grains, an input's columns start anywhere, and a grain spans two words.
// If the first output's rows start anywhere, each row of a tile is moved left to a multiple of
// Config::k_skew elements in memory, since two blocks that write parts of one sector are slow.
#pragma once

#include "kernels/cuda/elementwise/device/packet_form.cuh"
#include "kernels/cuda/elementwise/device/parameters.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct Transposing {
  using Index = typename Config::Index;
  using Start = Offsets<Index, Config::k_operands>;
  static constexpr int k_operands = Config::k_operands;
  static constexpr int k_output = Config::k_first_output;
  static constexpr int k_rows = Config::k_tile_rows;
  static constexpr int k_columns = Config::k_tile_columns;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_grain = Config::k_grain;
  static constexpr int k_skew = Config::k_skew;
  static constexpr int k_read_columns = k_skew + k_columns;
  static constexpr int k_reads = (((k_rows * k_read_columns / k_grain) - 1) / k_block_size) + 1;
  static constexpr int k_writes = (((k_rows * k_columns / k_width) - 1) / k_block_size) + 1;

  // A cell of shared memory holds an element of any turned input. The columns of each packet take
  // an odd number of banks, so that neighbouring packets start in different ones.
  using Cell = typename scalar::UnsignedOfSize<Config::k_turned_size>::Type;
  using Grain = typename scalar::UnsignedOfSize<Config::k_turned_size * k_grain>::Type;
  static constexpr int k_bank_cells = sizeof(Cell) < 4 ? 4 / sizeof(Cell) : 1;
  static constexpr int k_padding = k_width * k_rows / k_bank_cells % 2 == 0 ? k_bank_cells : 0;

  Operands<Config> operands;
  Walk<Index, Config::k_outer_rank, k_operands> outer;
  int64_t row_strides[k_operands];
  int64_t column_strides[k_operands];
  TransposingParameters parameters;

  struct Tile {
    Start start;  // of the matrix
    Index top;
    Index left;
  };

  // From the tile's corner.
  struct Place {
    int row;
    int column;
  };

  // Of one input. The widest packet has 8 words; those not used cost nothing.
  struct Held {
    Grain grains[k_reads];
    uint32_t packets[k_writes][8];
  };

  WEFT_DEVICE_FUNCTION void run() const {
    const auto [strip, across] = divide<Index>(blockIdx.x, parameters.tiles_across);
    const auto [matrix, down] = divide<Index>(strip, parameters.tiles_down);
    const Tile tile{outer.at(matrix), down * k_rows, across * k_columns};

    Held held[Config::k_inputs];
    Config::Inputs::each([&]<class In>(In) { read<In>(tile, held[In::k_number]); });
    Config::Inputs::each([&]<class In>(In) {
      if constexpr (In::k_reading == Reading::transposed) {
        turn<In>(tile, held[In::k_number]);
      }
    });
#pragma unroll
    for (int pass = 0; pass < k_writes; ++pass) {
      PacketResults<Config> results;
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        typename Config::ElementWord elements[Config::k_inputs];
        Config::Inputs::each([&]<class In>(In) {
          elements[In::k_number] =
              PacketForm<In::k_size, k_width>::get(held[In::k_number].packets[pass], i);
        });
        Config::compute(elements, operands.uniforms, results.of[i]);
      }
      const Place place = packet_place(tile, pass);
      Config::Outputs::each([&]<class Out>(Out) { write<Out>(tile, place, results); });
    }
  }

  // The thread's line and its place there, when each thread takes Step elements of lines of Length.
  template <int Length, int Step>
  static WEFT_DEVICE_FUNCTION Quotient<int> own_share(int pass) {
    constexpr int k_sweep = k_block_size * Step;
    constexpr bool k_sweeps_lines = k_sweep % Length == 0;
    const unsigned number = (threadIdx.x * Step) + (k_sweeps_lines ? 0 : pass * k_sweep);
    return {static_cast<int>(number / Length) + (k_sweeps_lines ? pass * (k_sweep / Length) : 0),
            static_cast<int>(number % Length)};
  }

  static WEFT_DEVICE_FUNCTION Place grain_place(int pass) {
    const auto [column, row] = own_share<k_rows, k_grain>(pass);
    return {row, column - k_skew};
  }

  WEFT_DEVICE_FUNCTION Place packet_place(const Tile& tile, int pass) const {
    const auto [row, column] = own_share<k_columns, k_width>(pass);
    if constexpr (k_skew > 0) {
      const auto address = reinterpret_cast<uint64_t>(operands.data[k_output].get());
      const Index first = static_cast<Index>(address / sizeof(typename Config::Value) % k_skew) +
                          offset(tile, k_output, {row, 0});
      return {row, column - static_cast<int>(first & (k_skew - 1))};
    } else {
      return {row, column};
    }
  }

  WEFT_DEVICE_FUNCTION Index offset(const Tile& tile, int operand, Place place) const {
    return tile.start.of[operand] +
           ((tile.top + place.row) * static_cast<Index>(row_strides[operand])) +
           ((tile.left + place.column) * static_cast<Index>(column_strides[operand]));
  }

  // Whether the matrix has this element, and `count` in all from it along its row.
  WEFT_DEVICE_FUNCTION bool holds(const Tile& tile, Place place, int count = 1) const {
    return tile.top + place.row < static_cast<Index>(parameters.rows) &&
           (k_skew == 0 || tile.left + place.column >= 0) &&
           tile.left + place.column + count <= static_cast<Index>(parameters.columns);
  }

  // Only the last pass may hang over the tile.
  static WEFT_DEVICE_FUNCTION bool is_in_tile(int pass, Place place) {
    return pass + 1 < k_reads || place.column < k_columns;
  }

  static WEFT_DEVICE_FUNCTION int cell_number(Place place) {
    const unsigned column = place.column + k_skew;
    return (column * k_rows) + (column / k_width * k_padding) + place.row;
  }

  template <class In>
  WEFT_DEVICE_FUNCTION void read(const Tile& tile, Held& held) const {
    const Address data = operands.data[In::k_number];
    if constexpr (In::k_reading != Reading::transposed) {
      fill_packets<In>(tile, held, [&](Place place) -> scalar::WordFor<In::k_size> {
        return holds(tile, place)
                   ? load_element<In::k_size>(data, offset(tile, In::k_number, place))
                   : 0;
      });
    } else if constexpr (Config::k_shifts_grains == 0) {
      fill_grains<In>(tile, held, [](Address first, Place /*place*/) {
        return load_element<In::k_size * k_grain>(first, 0);
      });
    } else if (tile.top > 0 && tile.top + k_rows + k_grain <= static_cast<Index>(parameters.rows)) {
      // The words also cover elements on either side, which must be the column's own.
      fill_grains<In>(tile, held, [](Address first, Place /*place*/) {
        const auto shift = static_cast<uint32_t>(reinterpret_cast<uint64_t>(first.get()) % 4);
        const Address word = first - shift;
        return __funnelshift_r(load_element<4>(word, 0), load_element<4>(word, 1), 8 * shift);
      });
    } else {
      fill_grains<In>(tile, held, [&](Address first, Place place) {
        const auto last =
            static_cast<int>(least<Index>(parameters.rows - 1 - tile.top, k_rows)) - place.row;
        uint32_t word;
#pragma unroll
        for (int i = 0; i < k_grain; ++i) {
          PacketForm<In::k_size, k_grain>::set(&word, i,
                                               load_element<In::k_size>(first, least(i, last)));
        }
        return word;
      });
    }
  }

  template <class In, class Load>
  WEFT_DEVICE_FUNCTION void fill_grains(const Tile& tile, Held& held, const Load& load) const {
#pragma unroll
    for (int pass = 0; pass < k_reads; ++pass) {
      const Place place = grain_place(pass);
      const Address first =
          operands.data[In::k_number] + (int64_t{offset(tile, In::k_number, place)} * In::k_size);
      held.grains[pass] = is_in_tile(pass, place) && holds(tile, place) ? load(first, place) : 0;
    }
  }

  static WEFT_DEVICE_FUNCTION Cell* shared_cells() {
    alignas(8) alignas(Cell)
        __shared__ Cell cells[k_read_columns / k_width * ((k_width * k_rows) + k_padding)];
    return cells;
  }

  template <class In>
  WEFT_DEVICE_FUNCTION void turn(const Tile& tile, Held& held) const {
    Cell* cells = shared_cells();
#pragma unroll
    for (int pass = 0; pass < k_reads; ++pass) {
      const Place place = grain_place(pass);
      if (is_in_tile(pass, place)) {
        *reinterpret_cast<Grain*>(cells + cell_number(place)) = held.grains[pass];
      }
    }
    __syncthreads();
    fill_packets<In>(tile, held, [&](Place place) -> scalar::WordFor<In::k_size> {
      constexpr bool k_is_even = k_rows * k_columns % (k_block_size * k_width) == 0;
      return k_is_even || place.row < k_rows ? cells[cell_number(place)] : 0;
    });
    __syncthreads();
  }

  template <class In, class Get>
  WEFT_DEVICE_FUNCTION void fill_packets(const Tile& tile, Held& held, const Get& get) const {
#pragma unroll
    for (int pass = 0; pass < k_writes; ++pass) {
      const Place place = packet_place(tile, pass);
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        PacketForm<In::k_size, k_width>::set(held.packets[pass], i,
                                             get(Place{place.row, place.column + i}));
      }
    }
  }

  template <class Out>
  WEFT_DEVICE_FUNCTION void write(const Tile& tile, Place place,
                                  const PacketResults<Config>& results) const {
    constexpr bool k_is_aligned = Out::k_reading == Reading::aligned;
    const Address data = operands.data[Out::k_number];
    const Index first = offset(tile, Out::k_number, place);
    if constexpr (k_is_aligned) {
      if (holds(tile, place, k_width)) {
        store_packet<Out>(data, first, results);
        return;
      }
    }
    const Index step = k_is_aligned ? 1 : static_cast<Index>(column_strides[Out::k_number]);
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      if (holds(tile, {place.row, place.column + i})) {
        store_element(data, first + (i * step), results.template element<Out>(i));
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
