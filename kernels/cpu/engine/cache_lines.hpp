#pragma once

#include <cstddef>
#include <cstdint>

namespace weft::impl::cpu {

inline constexpr int64_t k_cache_line_bytes = 64;

inline int64_t bytes_past_cache_line(const std::byte* address) {
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(address) % k_cache_line_bytes);
}

// Starts to bring memory into the second-level cache. It need not be the process's own.
inline void prefetch(const void* start, int64_t nbytes) {
  for (int64_t i = 0; i < nbytes; i += k_cache_line_bytes) {
    __builtin_prefetch(static_cast<const std::byte*>(start) + i, 0, 2);
  }
  // GCC takes a function that only prefetches for one with no effect, and drops calls to it.
  asm volatile("");
}

}  // namespace weft::impl::cpu
