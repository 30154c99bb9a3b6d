// Conversions that the thread's floating-point mode cannot change, and that raise no flag.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <weft/detail/traits.hpp>

namespace weft::detail {

/** The nearest double, with ties to even. */
template <class Number>
double to_double(Number value) noexcept {
  if constexpr (std::is_same_v<Number, float>) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    // A mode that flushes would take a subnormal for 0, so it is made from its digits.
    if ((bits & 0x7f800000U) == 0) {
      const double digits = static_cast<std::int32_t>(bits & 0x7fffffU);
      return digits * (bits >> 31U != 0 ? -0x1p-149 : 0x1p-149);
    }
    return value;
  } else if constexpr (k_is_integer<Number> && sizeof(Number) == sizeof(std::uint64_t)) {
    const bool is_negative = std::is_signed_v<Number> && static_cast<std::int64_t>(value) < 0;
    const auto bits = static_cast<std::uint64_t>(value);
    const std::uint64_t size = is_negative ? 0 - bits : bits;
    std::uint64_t step = 1;  // between neighbouring doubles
    while (size / step >> 53U != 0) {
      step *= 2;
    }
    const bool rounds_up = (2 * (size % step)) + (size / step % 2) > step;
    const std::int64_t steps = static_cast<std::int64_t>(size / step) + (rounds_up ? 1 : 0);
    return static_cast<double>(is_negative ? -steps : steps) * static_cast<std::int32_t>(step);
  } else {
    return value;
  }
}

/** The same number, in the widest type of its kind. */
template <class Number>
Widest<Number> widen(Number value) noexcept {
  if constexpr (std::is_same_v<Number, float>) {
    return to_double(value);
  } else {
    return value;
  }
}

}  // namespace weft::detail
