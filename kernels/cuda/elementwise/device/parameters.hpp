#pragma once

#include "kernels/cuda/device/parameters.hpp"

namespace weft::impl::cuda {

// A setting that has a bit for each input holds only so many.
constexpr int k_mask_inputs = 31;

struct ContiguousParameters {
  int64_t head;  // the elements before the first whole packet
  int64_t packet_count;
  int64_t length;
};

struct RowsParameters {
  Divisor packets_per_row;
  int64_t length;
  int64_t packet_count;
};

struct ElementwiseParameters {
  int64_t pitch;  // from one stacked line to the next, in packets
  Divisor blocks_across;
};

struct RecordsParameters {
  int64_t count;
};

struct TransposingParameters {
  int64_t rows;
  int64_t columns;
  Divisor tiles_across;
  Divisor tiles_down;
};

}  // namespace weft::impl::cuda
