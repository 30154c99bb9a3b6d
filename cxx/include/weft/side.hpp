/** @file
 *  Left and right, for adjacent differences and for searching.
 */
#pragma once

#include <weft/side.h>

#include <string>
#include <vector>
#include <weft/error.hpp>

namespace weft {

/** The neighbour that adjacent_difference() pairs an element with, or the end of a run of equal
 *  elements that searchsorted() finds. */
enum class Side : WeftSide {
  left = WEFT_SIDE_LEFT,  /**< Towards the start of the axis. */
  right = WEFT_SIDE_RIGHT /**< Towards its end. */
};

/** The C constant of a side. */
constexpr WeftSide to_c(Side side) noexcept {
  return static_cast<WeftSide>(side);
}

/** A name such as "left"; empty for an unknown value. */
inline const char* name(Side side) noexcept {
  return detail::or_empty(WeftSide_GetName(to_c(side)));
}

/** The side with a name such as "left". */
inline Side side_from_name(const std::string& text) {
  return detail::from_name<Side>(WeftSide_FromName, text);
}

/** Every side of the loaded library. */
inline std::vector<Side> sides() {
  return detail::enumerate<Side>(WeftSide_GetCount(), WEFT_SIDE_LEFT);
}

}  // namespace weft
