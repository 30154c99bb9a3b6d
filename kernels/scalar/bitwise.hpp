// Functions on bits, and on bools held as 0 or 1.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::scalar {

#define WEFT_BITWISE(name, symbol)     \
  template <Integer T>                 \
  WEFT_HOST_DEVICE T name(T a, T b) {  \
    return static_cast<T>(a symbol b); \
  }
WEFT_BITWISE(bitwise_and, &)
WEFT_BITWISE(bitwise_or, |)
WEFT_BITWISE(bitwise_xor, ^)
WEFT_BITWISE(logical_and, &)
WEFT_BITWISE(logical_or, |)
WEFT_BITWISE(logical_xor, ^)
#undef WEFT_BITWISE

WEFT_HOST_DEVICE uint8_t logical_not(uint8_t x) {
  return x ^ 1U;
}

template <Integer T>
WEFT_HOST_DEVICE T bitwise_invert(T x) {
  return static_cast<T>(~x);
}

// A negative count, like one of the width or more, shifts every bit out.
template <Integer T>
WEFT_HOST_DEVICE bool shifts_all_out(T count) {
  return static_cast<Bits<T>>(count) >= k_bit_count<T>;
}

template <Integer T>
WEFT_HOST_DEVICE T bitwise_left_shift(T x, T count) {
  return shifts_all_out(count) ? T(0) : static_cast<T>(static_cast<Wrapping<T>>(x) << count);
}

template <Integer T>
WEFT_HOST_DEVICE T bitwise_right_shift(T x, T count) {
  if constexpr (Signed<T>) {
    return static_cast<T>(x >> (shifts_all_out(count) ? T(k_bit_count<T> - 1) : count));
  } else {
    return shifts_all_out(count) ? T(0) : static_cast<T>(x >> count);
  }
}

}  // namespace weft::impl::scalar
