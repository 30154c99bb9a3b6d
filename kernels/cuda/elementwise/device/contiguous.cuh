// One run of elements whose operands are aligned alike, or repeated. Elementwise would run it as
// fast, but this is the commonest case, and so little code is quicker to compile. Elements outside
// whole packets go one to a thread.
#pragma once

#include "kernels/cuda/device/operands.cuh"
#include "kernels/cuda/elementwise/device/parameters.hpp"

namespace weft::impl::cuda::device {

// Width neighbouring elements of an operand, and the same bytes as what the widest accesses move.
template <class Form, int Width>
struct AlignedPacket {
  using Element = typename scalar::UnsignedOfSize<Form::k_size>::Type;
  static constexpr int k_bytes = Form::k_size * Width;

  struct alignas(k_bytes < k_widest_access ? k_bytes : k_widest_access) Words {
    uint32_t words[k_bytes / k_word_bytes];
  };

  union {
    Words words;
    Element items[Width];
  };
};

template <class Config, class Inputs = typename Config::Inputs,
          class Outputs = typename Config::Outputs>
struct Contiguous;

// With packs, since the lambdas of OperandList::each are slow to compile.
template <class Config, class... In, class... Out>
struct Contiguous<Config, OperandList<In...>, OperandList<Out...>> {
  using Word = typename Config::ElementWord;
  static constexpr int k_width = Config::k_width;
  template <class Form>
  using Packet = AlignedPacket<Form, k_width>;
  template <class Form>
  static constexpr bool k_is_repeated = Form::k_reading == Reading::repeated;

  Operands<Config> operands;
  ContiguousParameters parameters;

  WEFT_DEVICE_FUNCTION void run() const {
    const int64_t number = (int64_t{blockIdx.x} * k_block_size) + threadIdx.x;
    if (number < parameters.packet_count) {
      run_packet(number);
      return;
    }
    const int64_t loose = number - parameters.packet_count;
    const int64_t place =
        loose < parameters.head ? loose : loose + (parameters.packet_count * k_width);
    if (place < parameters.length) {
      const Items<Word, sizeof...(In)> inputs{data<In>()[k_is_repeated<In> ? 0 : place]...};
      Word results[sizeof...(Out)];
      Config::compute(inputs, operands.uniforms, results);
      ((data<Out>()[place] = results[Out::k_number - Config::k_first_output]), ...);
    }
  }

  WEFT_DEVICE_FUNCTION void run_packet(int64_t number) const {
    struct : Packet<In>..., Packet<Out>... {
    } packets;
    ((k_is_repeated<In> ? void()
                        : void(static_cast<Packet<In>&>(packets).words = words<In>(number))),
     ...);
#pragma unroll
    for (int i = 0; i < k_width; ++i) {
      const Items<Word, sizeof...(In)> inputs{
          (k_is_repeated<In> ? *data<In>() : static_cast<Packet<In>&>(packets).items[i])...};
      Word results[sizeof...(Out)];
      Config::compute(inputs, operands.uniforms, results);
      ((static_cast<Packet<Out>&>(packets).items[i] =
            results[Out::k_number - Config::k_first_output]),
       ...);
    }
    ((words<Out>(number) = static_cast<Packet<Out>&>(packets).words), ...);
  }

  // The compiler sees by itself that a parameter points to global memory, and sooner.
  template <class Form>
  WEFT_DEVICE_FUNCTION auto* data() const {
    return reinterpret_cast<typename Packet<Form>::Element* const&>(operands.data[Form::k_number]);
  }

  template <class Form>
  WEFT_DEVICE_FUNCTION auto& words(int64_t number) const {
    return reinterpret_cast<typename Packet<Form>::Words*>(data<Form>() + parameters.head)[number];
  }
};

}  // namespace weft::impl::cuda::device
