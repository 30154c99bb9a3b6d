// An elementwise task: each thread computes Config::k_unroll packets.
#pragma once

#include "kernels/cuda/device/packets.cuh"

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

  WEFT_DEVICE_FUNCTION void run() const {
    const auto count = static_cast<Index>(rows.packet_count);
    const Index first = (static_cast<Index>(blockIdx.x) * k_unroll * k_block_size) + threadIdx.x;
    Packet packets[k_unroll];
    PacketReader<Config> readers[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      packets[i] = rows.locate(least(first + (i * k_block_size), count - 1), operands);
      readers[i].fetch(operands, rows, packets[i]);
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      Value values[k_width];
      readers[i].evaluate(operands, values);
      if (first + (i * k_block_size) < count) {
        store(packets[i], values);
      }
    }
  }

  WEFT_DEVICE_FUNCTION void store(const Packet& packet, const Value* values) const {
    const Address data = operands.data[k_output];
    if constexpr (k_width == 1) {
      store_element(data, rows.inner.at(packet.first, packet.row).of[k_output], values[0]);
    } else {
      using Form = PacketForm<sizeof(Value), k_width>;
      const Index offset = packet.row.of[k_output] + packet.first;
      if (rows.holds(packet.first, k_width)) {
        uint32_t words[Form::k_words];
#pragma unroll
        for (int i = 0; i < k_width; ++i) {
          Form::set(words, i, to_word(values[i]));
        }
        Form::store(words, data + (static_cast<int64_t>(offset) * static_cast<int>(sizeof(Value))));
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
