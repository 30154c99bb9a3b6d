// An elementwise task on one run of elements, with every input aligned like the output or repeated.
// Elementwise would run it as fast, but this commonest case compiles in two thirds of the time: the
// elements outside whole packets go one to a thread, so packets need no second path.
#pragma once

#include "kernels/cuda/device/packet_form.cuh"

namespace weft::impl::device {

template <class Config, class Inputs = typename Config::Inputs>
struct Contiguous;

template <class Config, class... In>
struct Contiguous<Config, InputList<In...>> {
  using Value = typename Config::Value;
  using Result = PacketForm<sizeof(Value), Config::k_width>;
  static constexpr int k_width = Config::k_width;
  static constexpr int k_output = Config::k_inputs;

  Operands<Config> operands;
  int64_t head;  // elements before the first packet
  int64_t packet_count;
  int64_t length;

  template <class Of>
  using Form = PacketForm<Of::k_size, k_width>;
  template <class Of>
  static constexpr bool k_moves = Of::k_reading == Reading::aligned;

  WEFT_DEVICE_FUNCTION void run() const {
    const int64_t number = (static_cast<int64_t>(blockIdx.x) * k_block_size) + threadIdx.x;
    const Address output = operands.data[k_output];
    if (number < packet_count) {
      const int64_t first = head + (number * k_width);
      [[maybe_unused]] Items<uint32_t[8], Config::k_inputs> words;
      (fetch<Form<In>, k_moves<In>>(words[In::k_number], operands.data[In::k_number], first), ...);
      uint32_t results[Result::k_words];
#pragma unroll
      for (int i = 0; i < k_width; ++i) {
        const Items<uint64_t, Config::k_inputs> elements{
            Form<In>::get(words[In::k_number], k_moves<In> ? i : 0)...};
        Result::set(
            results, i,
            scalar::bit_cast<scalar::Bits<Value>>(Config::apply(elements, operands.uniforms)));
      }
      Result::store(results, output + (first * Result::k_size));
      return;
    }

    const int64_t loose = number - packet_count;
    const int64_t place = loose < head ? loose : loose + (packet_count * k_width);
    if (place < length) {
      const Items<uint64_t, Config::k_inputs> elements{
          load_element<In::k_size>(operands.data[In::k_number], k_moves<In> ? place : 0)...};
      store_element(output, place, Config::apply(elements, operands.uniforms));
    }
  }

  template <class Packet, bool Moves>
  static WEFT_DEVICE_FUNCTION void fetch(uint32_t* words, Address data, int64_t first) {
    if constexpr (Moves) {
      Packet::template load<Packet::k_words>(words, data + (first * Packet::k_size));
    } else {
      Packet::set(words, 0, load_element<Packet::k_size>(data, 0));
    }
  }
};

}  // namespace weft::impl::device
