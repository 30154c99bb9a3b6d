// Adjacent difference over the array itself, seen as rows and columns in which each element's
// neighbour is in the row above. A block owns a segment of rows and goes up it, reading before it
// writes. The row above each segment is saved first, since another block owns it. Narrow
// elements may move as words of Config::k_width columns, in which all strides are then counted.
#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct AdjacentInPlace {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Word = typename scalar::UnsignedOfSize<sizeof(Value) * Config::k_width>::Type;
  static constexpr int k_unroll = Config::k_unroll;

  GlobalPtr<Word> data;
  Walk<Index, Config::k_row_rank, 1> rows;  // its last axis is the one that is differenced
  Walk<Index, Config::k_column_rank, 1> columns;
  int64_t row_count;
  Divisor column_count;
  NarrowDivisor block_columns;
  Divisor blocks_across;
  int64_t segment_rows;
  GlobalPtr<Word> saved_rows;

  WEFT_DEVICE_FUNCTION void save_rows() const {
    const Index number = (static_cast<Index>(blockIdx.x) * k_block_size) + threadIdx.x;
    const auto [boundary, column] = divide<Index>(number, column_count);
    const int64_t below = (boundary + 1) * segment_rows;
    if (below < row_count) {
      saved_rows[number] = data[rows.at(below - 1, columns.at(column)).of[0]];
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    const auto [segment, across] = divide<Index>(blockIdx.x, blocks_across);
    const auto [lane, place] = divide(threadIdx.x, block_columns);
    const int lanes = divide(k_block_size, block_columns).whole;
    const Index column = (across * static_cast<Index>(block_columns.of_int.value)) + place;
    const bool is_active = lane < lanes && column < column_count.value;
    const Offsets<Index, 1> start = columns.at(column);
    const auto& axis = rows.axes[Config::k_row_rank - 1];
    const Index top = segment * static_cast<Index>(segment_rows);

    for (Index bottom = least<Index>(top + segment_rows, row_count); bottom > top;
         bottom -= lanes * k_unroll) {
      Index offsets[k_unroll];
      Word own[k_unroll];
      Word above[k_unroll];
      bool is_paired[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        const Index row = bottom - ((k_unroll - i) * lanes) + lane;
        is_paired[i] = is_active && row >= top &&
                       (Config::k_row_rank == 1 ? row : divide<Index>(row, axis.extent).rest) != 0;
        offsets[i] = rows.at(row, start).of[0];
        const GlobalPtr<Word> neighbour =
            row == top ? saved_rows + (((segment - 1) * column_count.value) + column)
                       : data + (offsets[i] - static_cast<Index>(axis.strides[0]));
        own[i] = is_paired[i] ? data[offsets[i]] : Word(0);
        above[i] = is_paired[i] ? *neighbour : Word(0);
      }
      __syncthreads();
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (is_paired[i]) {
          data[offsets[i]] = combine(own[i], above[i]);
        }
      }
    }
  }

  static WEFT_DEVICE_FUNCTION Word combine(uint64_t own, uint64_t above) {
    Word result = 0;
#pragma unroll
    for (int i = 0; i < Config::k_width; ++i) {
      const int bit = i * scalar::k_bit_count<Value>;
      const uint64_t pair[] = {own >> bit, above >> bit};
      result |= static_cast<Word>(to_word(result_of<Config>(pair, nullptr)) << bit);
    }
    return result;
  }
};

}  // namespace weft::impl::cuda::device
