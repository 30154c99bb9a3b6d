// Unsigned keys whose order is the order of sorting. A bool must first be made 0 or 1.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl::scalar {

// The highest key. Every NaN has it, in both directions, and no other float does.
template <class T>
inline constexpr Bits<T> k_last_key = Bits<T>(~Bits<T>(0));

template <class T>
inline constexpr Bits<T> k_infinity_bits = Bits<T>(is_same<T, float16>    ? 0x7c00UL
                                                   : is_same<T, bfloat16> ? 0x7f80UL
                                                   : is_same<T, float>    ? 0x7f800000UL
                                                                          : 0x7ff0000000000000UL);

// All ones if the top bit is set, else 0.
template <class Word>
WEFT_HOST_DEVICE Word spread_top_bit(Word word) {
  return Word(Word(0) - Word(word >> (k_bit_count<Word> - 1)));
}

// The bits of a float, with one encoding for both zeros and one for all NaNs.
template <class T>
WEFT_HOST_DEVICE Bits<T> canonical_bits(Bits<T> bits) {
#ifdef __CUDA_ARCH__
  if constexpr (is_same<T, float>) {
    // The GPU's adder does both, and leaves the integer units to the sort.
    float sum;
    asm("add.rn.f32 %0, %1, 0f00000000;" : "=f"(sum) : "f"(bit_cast<float>(bits)));
    return bit_cast<Bits<T>>(sum);
  }
#endif
  constexpr auto k_magnitude = Bits<T>(~k_sign_bit<T>);
  const auto magnitude = Bits<T>(bits & k_magnitude);
  const Bits<T> number = magnitude == 0 ? magnitude : bits;
  return magnitude > k_infinity_bits<T> ? k_magnitude : number;
}

// Equal values, such as -0.0 and 0.0, have equal keys.
template <class T>
WEFT_HOST_DEVICE Bits<T> sort_key(T value, bool descending = false) {
  using Key = Bits<T>;
  const auto bits = bit_cast<Key>(value);
  if constexpr (Integer<T>) {
    return Key(bits ^ (Signed<T> ? k_sign_bit<T> : Key(0)) ^ (descending ? k_last_key<T> : Key(0)));
  } else {
    static_assert(Float<T> || Half<T>);
    const Key canonical = canonical_bits<T>(Key(bits ^ (descending ? k_sign_bit<T> : Key(0))));
    return Key(canonical ^ (spread_top_bit(canonical) | k_sign_bit<T>));
  }
}

// A value that has this key. Of the zeros it is 0.0, and of the NaNs a quiet one.
template <class T>
WEFT_HOST_DEVICE T from_sort_key(Bits<T> key, bool descending = false) {
  using Key = Bits<T>;
  if constexpr (Integer<T>) {
    return bit_cast<T>(sort_key(bit_cast<T>(key), descending));
  } else {
    static_assert(Float<T> || Half<T>);
    const auto canonical = Key(key ^ (spread_top_bit(Key(~key)) | k_sign_bit<T>));
    return bit_cast<T>(Key(canonical ^ (descending && canonical != 0 ? k_sign_bit<T> : Key(0))));
  }
}

template <class T>
WEFT_HOST_DEVICE bool is_nan_key(Bits<T> key) {
  return !Integer<T> && key == k_last_key<T>;
}

// Whether from_sort_key() may not give these bits back: true of -0.0 and of NaNs.
template <class T>
WEFT_HOST_DEVICE bool key_loses_bits(T value) {
  if constexpr (Integer<T>) {
    return false;
  } else {
    const auto bits = bit_cast<Bits<T>>(value);
    return bits == k_sign_bit<T> || Bits<T>(bits & ~k_sign_bit<T>) > k_infinity_bits<T>;
  }
}

}  // namespace weft::impl::scalar
