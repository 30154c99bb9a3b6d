// Adjacent difference over the array itself, seen as rows and columns in which each element's
// neighbour is in the row above. A block owns a segment of rows and goes up it, reading before it
// writes. The row above each segment is saved first, since another block owns it. Narrow
// elements may move as words of Config::k_width columns, in which all strides are then counted.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/scan/device/parameters.hpp"
#include "kernels/cuda/scan/tuning.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct AdjacentInPlace {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using ElementWord = typename Config::ElementWord;
  using Word = typename scalar::UnsignedOfSize<sizeof(Value) * Config::k_width>::Type;
  static constexpr int k_unroll = scan_tuning::k_in_place_unroll;

  Walk<Index, Config::k_row_rank, 1> rows;  // its last axis is the one that is differenced
  Walk<Index, Config::k_column_rank, 1> columns;
  AdjacentInPlaceParameters parameters;

  WEFT_DEVICE_FUNCTION GlobalPtr<Word> data() const { return parameters.data.as<Word>(); }
  WEFT_DEVICE_FUNCTION GlobalPtr<Word> saved_rows() const {
    return parameters.saved_rows.as<Word>();
  }

  WEFT_DEVICE_FUNCTION void save_rows() const {
    const Index number = (static_cast<Index>(blockIdx.x) * k_block_size) + threadIdx.x;
    const auto [boundary, column] = divide<Index>(number, parameters.column_count);
    const int64_t below = (boundary + 1) * parameters.segment_rows;
    if (below < parameters.row_count) {
      saved_rows()[number] = data()[rows.at(below - 1, columns.at(column)).of[0]];
    }
  }

  WEFT_DEVICE_FUNCTION void run() const {
    const auto [segment, across] = divide<Index>(blockIdx.x, parameters.blocks_across);
    const auto [thread_row, place] = divide(threadIdx.x, parameters.block_columns);
    const int thread_rows = divide(k_block_size, parameters.block_columns).whole;
    const Index column =
        (across * static_cast<Index>(parameters.block_columns.of_int.value)) + place;
    const bool is_active = thread_row < thread_rows && column < parameters.column_count.value;
    const Offsets<Index, 1> start = columns.at(column);
    const auto& axis = rows.axes[Config::k_row_rank - 1];
    const Index top = segment * static_cast<Index>(parameters.segment_rows);

    for (Index bottom = least<Index>(top + parameters.segment_rows, parameters.row_count);
         bottom > top; bottom -= thread_rows * k_unroll) {
      Index offsets[k_unroll];
      Word own[k_unroll];
      Word above[k_unroll];
      bool is_paired[k_unroll];
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        const Index row = bottom - ((k_unroll - i) * thread_rows) + thread_row;
        is_paired[i] = is_active && row >= top &&
                       (Config::k_row_rank == 1 ? row : divide<Index>(row, axis.extent).rest) != 0;
        offsets[i] = rows.at(row, start).of[0];
        const GlobalPtr<Word> neighbour =
            row == top ? saved_rows() + (((segment - 1) * parameters.column_count.value) + column)
                       : data() + (offsets[i] - static_cast<Index>(axis.strides[0]));
        own[i] = is_paired[i] ? data()[offsets[i]] : Word(0);
        above[i] = is_paired[i] ? *neighbour : Word(0);
      }
      __syncthreads();
#pragma unroll
      for (int i = 0; i < k_unroll; ++i) {
        if (is_paired[i]) {
          data()[offsets[i]] = combine(own[i], above[i]);
        }
      }
    }
  }

  static WEFT_DEVICE_FUNCTION Word combine(ElementWord own, ElementWord above) {
    Word result = 0;
#pragma unroll
    for (int i = 0; i < Config::k_width; ++i) {
      const int bit = i * scalar::k_bit_count<Value>;
      const ElementWord pair[] = {own >> bit, above >> bit};
      result |= static_cast<Word>(scalar::to_word(result_of<Config>(pair, nullptr)) << bit);
    }
    return result;
  }
};

}  // namespace weft::impl::cuda::device
