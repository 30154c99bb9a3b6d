// A program and its operands, as a kernel sees them. kernels/cuda/jit/kernel_source.cpp writes each
// kernel's Config in these terms.
#pragma once

#include "kernels/cuda/device/parameters.hpp"
#include "kernels/scalar/functions.hpp"

namespace weft::impl::cuda::device {

// An array, which has one spare item where C++ would not allow none.
template <class T, int Count>
using Items = T[Count > 0 ? Count : 1];

// Numbered as in kernels/common/tasks/operands.hpp.
template <class Config>
struct Operands {
  Address data[Config::k_operands];
  Items<uint64_t, Config::k_uniform_words> uniforms;
};

// Addresses are cast raw because every function that a kernel instantiates makes it slower to
// compile.
template <int Size>
WEFT_DEVICE_FUNCTION scalar::WordFor<Size> load_element(Address data, int64_t offset) {
  return reinterpret_cast<typename scalar::UnsignedOfSize<Size>::Type*>(data.get())[offset];
}

template <class T>
WEFT_DEVICE_FUNCTION void store_element(Address data, int64_t offset, T value) {
  reinterpret_cast<scalar::Bits<T>*>(data.get())[offset] = scalar::bit_cast<scalar::Bits<T>>(value);
}

// One result of the program, which has the type of the first.
template <class Config, int Result = 0>
WEFT_DEVICE_FUNCTION typename Config::Value result_of(const typename Config::ElementWord* inputs,
                                                      const uint64_t* uniforms) {
  typename Config::ElementWord results[Config::k_result_count];
  Config::compute(inputs, uniforms, results);
  return scalar::from_word<typename Config::Value>(results[Result]);
}

// How a kernel reads or writes one operand. The last three are the fields of its Window.
template <int Number, int Size, Reading How, int Source = Number, int Offset = 0, int Span = 0>
struct OperandForm {
  static constexpr int k_number = Number;
  static constexpr int k_size = Size;
  static constexpr Reading k_reading = How;
  static constexpr int k_source = Source;
  static constexpr int k_offset = Offset;
  static constexpr int k_span = Span;
};

template <class... Forms>
struct OperandList {
  static constexpr bool k_any_shifted = ((Forms::k_reading == Reading::shifted) || ...);
  static constexpr bool k_any_window = ((Forms::k_span > 0) || ...);

  // Calls `visit` with each OperandForm.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION void each(const Visit& visit) {
    (visit(Forms()), ...);
  }
};

}  // namespace weft::impl::cuda::device
