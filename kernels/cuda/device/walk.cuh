// From a thread's number to its operands' offsets. Every field of a kernel's parameters is one
// 64-bit word, in the order in which kernels/cuda/jit/parameters.hpp appends them.
#pragma once

#include <weft/ptr.cuh>

#include "kernels/scalar/functions.hpp"

namespace weft::impl::device {

inline constexpr int k_block_size = 256;

using Address = GlobalPtr<uint8_t>;

// An array, which has one spare item where C++ would not allow none.
template <class T, int Count>
using Items = T[Count > 0 ? Count : 1];

template <class T>
WEFT_DEVICE_FUNCTION T least(T a, T b) {
  return a < b ? a : b;
}

template <class Index>
struct Quotient {
  Index whole;
  Index rest;
};

// Divides by a multiplication. Dividends must not be negative.
template <class Index>
struct Divisor {
  int64_t value;
  uint64_t multiplier;
  uint64_t shift;

  WEFT_DEVICE_FUNCTION Quotient<Index> divide(Index dividend) const {
    const auto bits = static_cast<scalar::Bits<Index>>(dividend);
    scalar::Bits<Index> high;
    if constexpr (sizeof(Index) == 4) {
      high = __umulhi(bits, static_cast<uint32_t>(multiplier));
    } else {
      high = __umul64hi(bits, multiplier);
    }
    const auto whole = static_cast<Index>((high + bits) >> static_cast<uint32_t>(shift));
    return {whole, dividend - (whole * static_cast<Index>(value))};
  }
};

template <class Index, int Count>
struct Offsets {
  Index of[Count];
};

// Rank axes that Count operands are walked along, in row-major order.
template <class Index, int Rank, int Count>
struct Walk {
  struct Axis {
    Divisor<Index> extent;
    int64_t strides[Count];
  };
  Items<Axis, Rank> axes;

  // `start` moved on to element `number`.
  WEFT_DEVICE_FUNCTION Offsets<Index, Count> at(Index number,
                                                Offsets<Index, Count> start = {}) const {
#pragma unroll
    for (int axis = Rank - 1; axis >= 0; --axis) {
      const auto [whole, rest] =
          axis > 0 ? axes[axis].extent.divide(number) : Quotient<Index>{0, number};
      number = whole;
#pragma unroll
      for (int operand = 0; operand < Count; ++operand) {
        start.of[operand] += rest * static_cast<Index>(axes[axis].strides[operand]);
      }
    }
    return start;
  }
};

// What every generated kernel is given first. Config is generated too: see kernel_source.cpp.
template <class Config>
struct Operands {
  Address data[Config::k_inputs + 1];  // the output is last
  Items<uint64_t, Config::k_uniforms> uniforms;
};

// Elements travel as the low bytes of words, so that most code depends only on their size.
// Addresses are cast raw because every function that a kernel instantiates makes it slower to
// compile.
template <int Size>
WEFT_DEVICE_FUNCTION uint64_t load_element(Address data, int64_t offset) {
  return reinterpret_cast<typename scalar::UnsignedOfSize<Size>::Type*>(data.get())[offset];
}

template <class T>
WEFT_DEVICE_FUNCTION uint64_t to_word(T value) {
  return scalar::bit_cast<scalar::Bits<T>>(value);
}

template <class T>
WEFT_DEVICE_FUNCTION void store_element(Address data, int64_t offset, T value) {
  reinterpret_cast<scalar::Bits<T>*>(data.get())[offset] = scalar::bit_cast<scalar::Bits<T>>(value);
}

// How an input's elements lie along the direction in which a kernel reads them.
enum class Reading {
  aligned,     // side by side, on the boundaries of wide loads
  shifted,     // side by side, anywhere
  repeated,    // one element for all
  scattered,   // anyhow
  position,    // nowhere: the value is the offset
  transposed,  // side by side in the other direction
};

// Inputs that lie a few elements apart share one window, as in kernels/cuda/jit/kernel_plan.hpp.
template <int Number, int Size, Reading How, int Source = Number, int Offset = 0, int Span = 0>
struct Input {
  static constexpr int k_number = Number;
  static constexpr int k_size = Size;
  static constexpr Reading k_reading = How;
  static constexpr int k_source = Source;
  static constexpr int k_offset = Offset;
  static constexpr int k_span = Span;
};

template <class... Inputs>
struct InputList {
  static constexpr bool k_any_shifted = ((Inputs::k_reading == Reading::shifted) || ...);
  static constexpr bool k_any_window = ((Inputs::k_span > 0) || ...);

  // Calls `visit` with each Input.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION void each(const Visit& visit) {
    (visit(Inputs()), ...);
  }
};

}  // namespace weft::impl::device
