// An elementwise task: each thread computes Config::k_unroll packets.
//
// Where packets that lie far apart read the same memory, all are seen as a matrix with that pitch.
// A block then takes a piece of several lines (Config::k_is_stacked), with its threads in
// Config::k_lines_abreast groups, so that the second read finds the data in the first-level cache.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct Elementwise {
  using Index = typename Config::Index;
  using Packet = typename Rows<Config>::Packet;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;

  Operands<Config> operands;
  Rows<Config> rows;
  ElementwiseParameters parameters;

  WEFT_DEVICE_FUNCTION void run() const {
    Packet packets[k_unroll];
    PacketReader<Config> readers[k_unroll];
    fetch(packets, readers);
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      const PacketResults<Config> results = readers[i].compute(operands);
      if (share(i).is_own) {
        rows.store(operands, packets[i], results);
      }
    }
  }

  // A thread with no packet of its own reads another's.
  struct Share {
    Index number;
    bool is_own;
  };

  WEFT_DEVICE_FUNCTION Share share(int i) const {
    const auto count = static_cast<Index>(rows.parameters.packet_count);
    Index number = (((static_cast<Index>(blockIdx.x) * k_unroll) + i) * k_block_size) + threadIdx.x;
    bool is_in_line = true;
    if constexpr (Config::k_is_stacked != 0) {
      constexpr int k_across = k_block_size / Config::k_lines_abreast;
      const auto [band, across] = divide<Index>(blockIdx.x, parameters.blocks_across);
      const Index line =
          (((band * Config::k_lines_abreast) + (threadIdx.x / k_across)) * k_unroll) + i;
      const Index place = (across * k_across) + (threadIdx.x % k_across);
      number = (line * static_cast<Index>(parameters.pitch)) + place;
      is_in_line = place < static_cast<Index>(parameters.pitch);
    }
    return {least(number, count - 1), is_in_line && number < count};
  }

  WEFT_DEVICE_FUNCTION void fetch(Packet* packets, PacketReader<Config>* readers) const {
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      packets[i] = rows.locate(share(i).number, operands);
      readers[i].fetch(operands, rows, packets[i]);
    }
  }
};

}  // namespace weft::impl::cuda::device
