#pragma once

#include <string>
#include <utility>

#include "capi/runtime/ref.hpp"

namespace weft::impl {

// What a WeftText handle points to.
struct Text : Counted {
  static constexpr HandleTag k_tag = HandleTag::text;

  explicit Text(std::string characters) : Counted(k_tag), value(std::move(characters)) {}

  std::string value;
};

}  // namespace weft::impl
