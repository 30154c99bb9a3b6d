// Writing results that are too large for the caches straight to memory. An ordinary store would
// first read the line that it replaces.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/cpu/engine/cache_lines.hpp"

namespace weft::impl::cpu {

// Arm's cores notice by themselves that whole lines are written.
#ifdef __SSE2__
inline constexpr bool k_can_stream = true;
#else
inline constexpr bool k_can_stream = false;
#endif

// Whether work that reads and writes so many bytes leaves little of them in the caches.
bool outgrows_caches(int64_t nbytes);

// One thread's copies into a result. Other threads are sure to see them once it is destroyed.
class StreamingWriter {
 public:
  explicit StreamingWriter(bool streams) : streams_(streams) {}
  StreamingWriter(const StreamingWriter&) = delete;
  StreamingWriter& operator=(const StreamingWriter&) = delete;
  ~StreamingWriter();

  [[nodiscard]] bool streams() const { return streams_; }
  // Only the cache lines that it covers whole go past the caches.
  void copy(std::byte* target, const std::byte* source, int64_t nbytes) const;

 private:
  bool streams_;
};

}  // namespace weft::impl::cpu
