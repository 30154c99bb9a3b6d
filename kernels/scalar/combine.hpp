// How a scatter combines a value with the element that it lands on.
#pragma once

#include "kernels/scalar/cast.hpp"
#include "kernels/scalar/compare.hpp"

namespace weft::impl {

// Numbered as in the ABI.
enum class Combine : uint8_t { set = 1, add, min, max };

namespace scalar {

template <class T>
WEFT_HOST_DEVICE auto widen_narrow(T x) {
  if constexpr (Half<T>) {
    return static_cast<float>(x);
  } else if constexpr (sizeof(T) >= 4) {
    return x;
  } else if constexpr (Signed<T>) {
    return static_cast<int32_t>(x);
  } else {
    return static_cast<uint32_t>(x);
  }
}

// The type, of at least 4 bytes, in which elements of type T are combined.
template <class T>
using Combined = decltype(widen_narrow(T()));

template <Combine How, class T>
WEFT_HOST_DEVICE T combine(T element, T value) {
  if constexpr (How == Combine::set) {
    return value;
  } else if constexpr (Half<T>) {
    return T(combine<How, float>(element, value));
  } else if constexpr (How == Combine::add) {
    return add(element, value);
  } else if constexpr (How == Combine::min) {
    return minimum(element, value);
  } else {
    return maximum(element, value);
  }
}

// Combines an element with the total of its values in the total's type, and casts back.
template <Combine How, class T, class Total>
WEFT_HOST_DEVICE T combine_total(T element, Total total) {
  return cast<T>(combine<How>(cast<Total>(element), total));
}

// The value that changes no element. For a sum of floats that is -0.0.
template <Combine How, class T>
WEFT_HOST_DEVICE T neutral() {
  if constexpr (How == Combine::min) {
    return highest<T>();
  } else if constexpr (How == Combine::max) {
    return lowest<T>();
  } else {
    return from_word<T>(Float<T> ? k_sign_bit<T> : 0);
  }
}

template <Combine How, class T>
WEFT_HOST_DEVICE bool is_neutral(T value) {
  return bit_cast<Bits<T>>(value) == bit_cast<Bits<T>>(neutral<How, T>());
}

}  // namespace scalar
}  // namespace weft::impl
