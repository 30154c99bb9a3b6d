#pragma once

#include <algorithm>

#include "kernels/common/backend.hpp"

namespace weft::impl {

inline bool overlap(Block a, Block b) {
  return a.nbytes > 0 && b.nbytes > 0 && a.data < b.data + b.nbytes && b.data < a.data + a.nbytes;
}

// The least block that holds both.
inline Block hull(Block a, Block b) {
  if (a.nbytes == 0 || b.nbytes == 0) {
    return a.nbytes == 0 ? b : a;
  }
  std::byte* const first = std::min(a.data, b.data);
  return {first, static_cast<uint64_t>(std::max(a.data + a.nbytes, b.data + b.nbytes) - first)};
}

}  // namespace weft::impl
