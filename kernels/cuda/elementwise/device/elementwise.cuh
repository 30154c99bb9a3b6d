// An elementwise task: each thread computes Config::k_unroll packets.
//
// Where packets that lie far apart read the same memory, all are seen as a matrix with that pitch.
// A block then takes a piece of several lines (Config::k_is_stacked), with its threads in
// Config::k_lanes lanes, so that the second read finds the data in the first-level cache.
#pragma once

#include "kernels/cuda/elementwise/device/packets.cuh"

namespace weft::impl::device {

template <class Config>
struct Elementwise {
  using Index = typename Config::Index;
  using Value = typename Config::Value;
  using Packet = typename Rows<Config>::Packet;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_unroll = Config::k_unroll;
  static constexpr int k_output = Config::k_inputs;

  Operands<Config> operands;
  Rows<Config> rows;
  int64_t pitch;
  Divisor<Index> blocks_across;

  WEFT_DEVICE_FUNCTION void run() const {
    Packet packets[k_unroll];
    PacketReader<Config> readers[k_unroll];
    fetch(packets, readers);
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      Value values[k_width];
      readers[i].evaluate(operands, values);
      if (share(i).is_own) {
        store(packets[i], values);
      }
    }
  }

  // A thread with no packet of its own reads another's.
  struct Share {
    Index number;
    bool is_own;
  };

  WEFT_DEVICE_FUNCTION Share share(int i) const {
    const auto count = static_cast<Index>(rows.packet_count);
    Index number = (((static_cast<Index>(blockIdx.x) * k_unroll) + i) * k_block_size) + threadIdx.x;
    bool is_in_line = true;
    if constexpr (Config::k_is_stacked != 0) {
      constexpr int k_across = k_block_size / Config::k_lanes;
      const auto [band, across] = blocks_across.divide(blockIdx.x);
      const Index line = (((band * Config::k_lanes) + (threadIdx.x / k_across)) * k_unroll) + i;
      const Index place = (across * k_across) + (threadIdx.x % k_across);
      number = (line * static_cast<Index>(pitch)) + place;
      is_in_line = place < static_cast<Index>(pitch);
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

  WEFT_DEVICE_FUNCTION void store(const Packet& packet, const Value* values) const {
    const Address data = operands.data[k_output];
    if constexpr (k_width == 1) {
      store_element(data, rows.inner.at(packet.first, packet.row).of[k_output], values[0]);
    } else {
      const Index offset = packet.row.of[k_output] + packet.first;
      if (rows.holds(packet.first, k_width)) {
        store_packet<k_width>(data, offset, values);
        return;
      }
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        if (rows.holds(packet.first + i)) {
          store_element(data, offset + i, values[i]);
        }
      }
    }
  }
};

}  // namespace weft::impl::device
