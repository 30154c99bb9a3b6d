// Non-temporal stores, which write results that are too large for the caches straight to memory. An
// ordinary store would first read the line that it replaces.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cpu/engine/cache_lines.hpp"

namespace weft::impl::cpu {

// Arm's cores notice by themselves that whole lines are written.
#ifdef __SSE2__
inline constexpr bool k_has_non_temporal_stores = true;
#else
inline constexpr bool k_has_non_temporal_stores = false;
#endif

// Whether work that reads and writes so many bytes leaves little of them in the caches.
bool outgrows_caches(int64_t nbytes);

// One thread's copies into a result, by non-temporal stores if it is enabled. Other threads are
// sure to see them once it is destroyed.
class NonTemporalWriter {
 public:
  explicit NonTemporalWriter(bool is_enabled) : is_enabled_(is_enabled) {}
  NonTemporalWriter(const NonTemporalWriter&) = delete;
  NonTemporalWriter& operator=(const NonTemporalWriter&) = delete;
  ~NonTemporalWriter();

  [[nodiscard]] bool is_enabled() const { return is_enabled_; }
  // Only the cache lines that it covers whole go past the caches.
  void copy(std::byte* target, const std::byte* source, int64_t nbytes) const;

 private:
  bool is_enabled_;
};

}  // namespace weft::impl::cpu
