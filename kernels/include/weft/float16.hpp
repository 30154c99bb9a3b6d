/** @file
 *  The 16-bit float types. They store; arithmetic converts them to `float`.
 */
#pragma once

#include <weft/attributes.hpp>

namespace weft {
namespace detail {

/** `std::bit_cast`, which NVRTC lacks. */
template <class To, class From>
WEFT_HOST_DEVICE To bit_cast(const From& value) {
  static_assert(sizeof(To) == sizeof(From), "bit_cast keeps the size");
  To result;
#ifdef __CUDA_ARCH__
  memcpy(&result, &value, sizeof(To));
#else
  __builtin_memcpy(&result, &value, sizeof(To));
#endif
  return result;
}

/** Rounds towards zero and sets the last bit if anything was lost, so that rounding the result
 *  again, to fewer bits, equals rounding once. */
WEFT_HOST_DEVICE float narrow_to_odd(double value) {
  const auto nearest = static_cast<float>(value);
  const double widened = nearest;
  const bool inexact = widened < value || widened > value;
  const bool overshot = value < 0 ? widened < value : widened > value;
  const unsigned truncated = bit_cast<unsigned>(nearest) - (overshot ? 1U : 0U);
  return bit_cast<float>(truncated | (inexact ? 1U : 0U));
}

// The host forms compute every case and then choose, so that loops over them vectorise. The GPU's
// instructions drop the sign of a NaN, which copysign and signbit can see, so it is put back.

WEFT_HOST_DEVICE float float16_to_float(unsigned short bits) {
#ifdef __CUDA_ARCH__
  float result;
  asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(bits));
  return bit_cast<float>(bit_cast<unsigned>(result) | ((bits & 0x8000U) << 16U));
#else
  constexpr unsigned k_rebias = (127U - 15U) << 23U;
  const unsigned magnitude = bits & 0x7fffU;
  const unsigned normal = (magnitude << 13U) + (magnitude >= 0x7c00U ? 2 * k_rebias : k_rebias);
  const auto subnormal =
      bit_cast<unsigned>(static_cast<float>(static_cast<int>(magnitude)) * 0x1p-24F);
  return bit_cast<float>((magnitude < 0x400U ? subnormal : normal) | ((bits & 0x8000U) << 16U));
#endif
}

WEFT_HOST_DEVICE unsigned short float_to_float16(float value) {
#ifdef __CUDA_ARCH__
  unsigned short result;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(result) : "f"(value));
  return result | ((bit_cast<unsigned>(value) >> 16U) & 0x8000U);
#else
  constexpr unsigned k_rebias = (127U - 15U) << 23U;
  const auto bits = bit_cast<unsigned>(value);
  const unsigned magnitude = bits & 0x7fffffffU;
  const unsigned normal = (magnitude - k_rebias + 0xfffU + ((magnitude >> 13U) & 1U)) >> 13U;
  // Beside 0.5 a float's last bit is worth 2^-24, so the addition does the rounding.
  const unsigned subnormal =
      bit_cast<unsigned>(bit_cast<float>(magnitude) + 0.5F) - bit_cast<unsigned>(0.5F);
  const unsigned special = magnitude > 0x7f800000U ? 0x7e00U : 0x7c00U;
  const unsigned finite = magnitude < 0x38800000U ? subnormal : normal;
  const unsigned result = magnitude >= 0x47800000U ? special : finite;
  return static_cast<unsigned short>(result | ((bits >> 16U) & 0x8000U));
#endif
}

WEFT_HOST_DEVICE unsigned short float_to_bfloat16(float value) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  unsigned short result;
  asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(result) : "f"(value));
  return result | ((bit_cast<unsigned>(value) >> 16U) & 0x8000U);
#else
  const auto bits = bit_cast<unsigned>(value);
  const unsigned rounded = bits + 0x7fffU + ((bits >> 16U) & 1U);
  const unsigned quiet_nan = bits | 0x400000U;
  const bool is_nan = (bits & 0x7fffffffU) > 0x7f800000U;
  return static_cast<unsigned short>((is_nan ? quiet_nan : rounded) >> 16U);
#endif
}

}  // namespace detail

/** An element of a `float16` array: IEEE 754 binary16. */
struct float16 {
  unsigned short bits; /**< The encoding. */

  float16() = default;
  /** Rounds to nearest, ties to even. */
  WEFT_HOST_DEVICE explicit float16(float value) : bits(detail::float_to_float16(value)) {}
  /** Rounds once, to nearest. */
  WEFT_HOST_DEVICE explicit float16(double value) : float16(detail::narrow_to_odd(value)) {}
  /** Rounds once, to nearest. */
  WEFT_HOST_DEVICE explicit float16(int value) : float16(static_cast<double>(value)) {}
  /** The exact value. */
  WEFT_HOST_DEVICE operator float() const { return detail::float16_to_float(bits); }
};

/** An element of a `bfloat16` array: the upper half of a `float`. */
struct bfloat16 {
  unsigned short bits; /**< The encoding. */

  bfloat16() = default;
  /** Rounds to nearest, ties to even. */
  WEFT_HOST_DEVICE explicit bfloat16(float value) : bits(detail::float_to_bfloat16(value)) {}
  /** Rounds once, to nearest. */
  WEFT_HOST_DEVICE explicit bfloat16(double value) : bfloat16(detail::narrow_to_odd(value)) {}
  /** Rounds once, to nearest. */
  WEFT_HOST_DEVICE explicit bfloat16(int value) : bfloat16(static_cast<double>(value)) {}
  /** The exact value. */
  WEFT_HOST_DEVICE operator float() const {
    return detail::bit_cast<float>(static_cast<unsigned>(bits) << 16U);
  }
};

}  // namespace weft
