// The little that the kernels of kernels/cuda/jit/contiguous_source.cpp share.
#pragma once

#include "kernels/scalar/functions.hpp"

namespace weft::impl::device {

// Width neighbouring elements, and the same bytes as what the widest accesses move.
template <class T, int Width>
union Packet {
  static constexpr int k_bytes = Width * sizeof(T);

  struct alignas(k_bytes < 16 ? k_bytes : 16) Words {
    uint32_t words[k_bytes / 4];
  };

  Words words;
  T items[Width];
};

}  // namespace weft::impl::device
