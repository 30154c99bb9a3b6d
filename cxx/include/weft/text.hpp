/** @file
 *  Strings that the library makes.
 */
#pragma once

#include <weft/text.h>

#include <cstddef>
#include <string>
#include <string_view>
#include <weft/handle.hpp>

namespace weft {

/** A string made by the library. The wrapper's own functions give `std::string`. */
class Text : public Handle<Text, WeftText, WeftText_Retain, WeftText_Release> {
 public:
  /** The characters, which live as long as the text. */
  [[nodiscard]] std::string_view view() const noexcept {
    return {WeftText_GetData(get()), static_cast<std::size_t>(WeftText_GetLength(get()))};
  }

  /** A copy of the characters. */
  [[nodiscard]] std::string str() const { return std::string(view()); }
};

}  // namespace weft
