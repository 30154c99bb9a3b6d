#pragma once

#include <cstdint>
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

/** Converts to a signed integer type, and refuses a value that would wrap. */
template <class To, class From>
To narrow(From value) {
  const auto wide = static_cast<Widest<From>>(value);
  bool fits = wide <= static_cast<Widest<From>>(std::numeric_limits<To>::max());
  if constexpr (std::is_signed_v<From>) {
    fits = fits && wide >= std::numeric_limits<To>::min();
  }
  if (!fits) {
    refuse("weft: " + std::to_string(wide) + " does not fit int" + std::to_string(8 * sizeof(To)));
  }
  return static_cast<To>(value);
}

}  // namespace weft::detail
