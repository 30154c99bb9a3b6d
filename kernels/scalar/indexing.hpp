// From an index to a position on an axis.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl {

// What becomes of an index that is out of range.
enum class IndexMode : uint8_t { check, clip, wrap };

namespace scalar {

// A negative result means that the index is out of range. To clip or wrap, `extent` must not be 0.
template <IndexMode Mode, class T>
WEFT_HOST_DEVICE int64_t resolve_index(T index, int64_t extent) {
  // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8_t is a number
  const auto wide = static_cast<int64_t>(index);
  const bool is_negative = Signed<T> && wide < 0;
  const int64_t position = is_negative && Mode != IndexMode::clip ? wide + extent : wide;
  if (static_cast<uint64_t>(position) < static_cast<uint64_t>(extent)) {
    return position;
  }
  if constexpr (Mode == IndexMode::check) {
    return -1;
  } else if constexpr (Mode == IndexMode::clip) {
    return is_negative ? 0 : extent - 1;
  } else {
    const auto rest = static_cast<int64_t>(static_cast<uint64_t>(is_negative ? ~wide : wide) %
                                           static_cast<uint64_t>(extent));
    return is_negative ? extent - 1 - rest : rest;
  }
}

}  // namespace scalar
}  // namespace weft::impl
