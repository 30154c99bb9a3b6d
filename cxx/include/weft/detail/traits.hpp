#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iterator>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>
#include <weft/error.hpp>

namespace weft::detail {

template <bool Condition>
using Require = std::enable_if_t<Condition, int>;

/** Leaves out `bool`, and integers too wide for any dtype. */
template <class T>
inline constexpr bool k_is_integer =
    std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= sizeof(std::int64_t);

/** The types whose every value a weak scalar holds exactly. */
template <class T>
inline constexpr bool k_is_number = k_is_integer<T> || std::is_same_v<T, bool> ||
                                    std::is_same_v<T, float> || std::is_same_v<T, double>;

/** Takes a function out of overload resolution unless all these types are numbers. */
template <class... Types>
using RequireNumbers = Require<(k_is_number<Types> && ...)>;

/** The widest type of a number's kind. */
template <class T>
using Widest =
    std::conditional_t<k_is_integer<T>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<std::is_same_v<T, bool>, bool, double>>;

template <class Range>
using ItemOf = std::decay_t<decltype(*std::begin(std::declval<const Range&>()))>;

template <class Number>
[[noreturn]] void refuse_narrowing(Number value, const std::string& type) {
  if constexpr (std::is_integral_v<Number>) {
    refuse("weft: " + std::to_string(value) + " does not fit " + type);
  } else {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.17g", value);
    refuse("weft: " + std::string(digits.data()) + " does not fit " + type);
  }
}

/** `std::trunc` by the bits, which cannot trap. Nor can converting its result to an integer. */
inline double whole_part(double value) noexcept {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  const int exponent = static_cast<int>((bits >> 52U) & 0x7ffU) - 1023;
  if (exponent < 52) {
    bits = exponent < 0 ? 0 : bits >> (52 - exponent) << (52 - exponent);
  }
  std::memcpy(&value, &bits, sizeof(bits));
  return value;
}

/** Converts to an integer type. It truncates a fraction, and refuses a value out of range. */
template <class To, class From>
To narrow(From value) {
  using Limits = std::numeric_limits<To>;
  const auto wide = static_cast<Widest<From>>(value);
  bool fits = false;
  if constexpr (std::is_floating_point_v<From>) {
    constexpr double k_end = 2 * static_cast<double>((Limits::max() >> 1U) + 1);
    value = static_cast<From>(whole_part(wide));
    fits = std::isless(value, k_end) && value >= static_cast<double>(Limits::min());
  } else if constexpr (std::is_signed_v<From>) {
    fits = wide < 0 ? wide >= static_cast<std::int64_t>(Limits::min())
                    : static_cast<std::uint64_t>(wide) <= std::uint64_t{Limits::max()};
  } else {
    fits = wide <= std::uint64_t{Limits::max()};
  }
  if (!fits) {
    refuse_narrowing(wide, (Limits::is_signed ? "int" : "uint") + std::to_string(8 * sizeof(To)));
  }
  return static_cast<To>(value);
}

}  // namespace weft::detail
