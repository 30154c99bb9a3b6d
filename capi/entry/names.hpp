// Enumerations whose names stand in a table, in the order of their constants.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "capi/entry/arguments.hpp"

namespace weft::impl {

struct Enumeration {
  std::string_view noun;
  std::span<const std::string_view> names;  // Literals, so each ends in a zero byte.
  int32_t first = 1;

  [[nodiscard]] int32_t count() const { return static_cast<int32_t>(names.size()); }

  // Null for an unknown value.
  [[nodiscard]] const char* name_of(int32_t value) const {
    return value >= first && value < first + count() ? names[value - first].data() : nullptr;
  }

  [[nodiscard]] int32_t value_named(const char* name) const {
    const auto found = std::ranges::find(names, text_argument(name, "name"));
    if (found == names.end()) {
      refuse_name(name, noun, names);
    }
    return first + static_cast<int32_t>(found - names.begin());
  }
};

}  // namespace weft::impl
