// An elementwise task in which some inputs lie along the output's columns. Each block takes a
// square tile, reads those inputs in their own order, and turns them in shared memory.
#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::device {

template <class Config>
struct Transposing {
  using Index = typename Config::Index;
  static constexpr int k_operands = Config::k_inputs + 1;
  static constexpr int k_output = Config::k_inputs;
  static constexpr int k_side = Config::k_side;
  static constexpr int k_lines_at_once = k_block_size / k_side;
  static constexpr int k_passes = k_side / k_lines_at_once;
  using Word = typename scalar::UnsignedOfSize<Config::k_turned_size>::Type;

  Operands<Config> operands;
  Walk<Index, Config::k_outer_rank, k_operands> outer;
  int64_t rows;
  int64_t columns;
  int64_t row_strides[k_operands];
  int64_t column_strides[k_operands];
  Divisor<Index> tiles_across;
  Divisor<Index> tiles_down;

  WEFT_DEVICE_FUNCTION void run() const {
    const auto [strip, across] = tiles_across.divide(blockIdx.x);
    const auto [matrix, down] = tiles_down.divide(strip);
    const Index top = down * k_side;
    const Index left = across * k_side;
    const Offsets<Index, k_operands> start = outer.at(matrix);
    const int along = threadIdx.x % k_side;
    const auto line = [](int pass) -> int {
      return (threadIdx.x / k_side) + (pass * k_lines_at_once);
    };
    const auto offset = [&](int operand, Index row, Index column) {
      return start.of[operand] +
             (least<Index>(top + row, rows - 1) * static_cast<Index>(row_strides[operand])) +
             (least<Index>(left + column, columns - 1) *
              static_cast<Index>(column_strides[operand]));
    };

    uint64_t elements[k_passes][Config::k_inputs];
    Config::Inputs::each([&]<class In>(In) {
      constexpr bool k_turned = In::k_reading == Reading::transposed;
#pragma unroll
      for (int pass = 0; pass < k_passes; ++pass) {
        const Index at =
            offset(In::k_number, k_turned ? along : line(pass), k_turned ? line(pass) : along);
        elements[pass][In::k_number] = load_element<In::k_size>(operands.data[In::k_number], at);
      }
    });

    // The spare column puts the elements of a column in different banks.
    __shared__ Word tile[k_side][k_side + 1];
    Config::Inputs::each([&]<class In>(In) {
      if constexpr (In::k_reading == Reading::transposed) {
#pragma unroll
        for (int pass = 0; pass < k_passes; ++pass) {
          tile[line(pass)][along] = static_cast<Word>(elements[pass][In::k_number]);
        }
        __syncthreads();
#pragma unroll
        for (int pass = 0; pass < k_passes; ++pass) {
          elements[pass][In::k_number] = tile[along][line(pass)];
        }
        __syncthreads();
      }
    });

#pragma unroll
    for (int pass = 0; pass < k_passes; ++pass) {
      if (top + line(pass) < static_cast<Index>(rows) &&
          left + along < static_cast<Index>(columns)) {
        store_element(operands.data[k_output], offset(k_output, line(pass), along),
                      Config::apply(elements[pass], operands.uniforms));
      }
    }
  }
};

}  // namespace weft::impl::device
