#pragma once

#include <cstdint>

namespace weft::detail {

constexpr std::uint64_t with_flag(std::uint64_t flags, std::uint64_t flag, bool on) noexcept {
  return on ? flags | flag : flags & ~flag;
}

}  // namespace weft::detail
