#include "kernels/cpu/engine/non_temporal.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstring>

#include "kernels/cpu/engine/tuning.hpp"
#include "kernels/support/machine.hpp"

namespace weft::impl::cpu {
namespace {

using namespace engine_tuning;

#ifdef __SSE2__

void store_lines(std::byte* target, const std::byte* source, int64_t nbytes) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < nbytes; i += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + i),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + i)));
  }
}

void fence_stores() {
  _mm_sfence();
}

#else

void store_lines(std::byte* target, const std::byte* source, int64_t nbytes) {
  std::memcpy(target, source, nbytes);
}

void fence_stores() {}

#endif

}  // namespace

bool outgrows_caches(int64_t nbytes) {
  if (nbytes < k_least_uncached_bytes) {
    return false;
  }
  static const auto cache_size = static_cast<int64_t>(last_level_cache_size());
  return nbytes >= std::min(cache_size / 4 * k_usable_cache_quarters, k_most_cached_bytes);
}

NonTemporalWriter::~NonTemporalWriter() {
  if (is_enabled_) {
    fence_stores();
  }
}

void NonTemporalWriter::copy(std::byte* target, const std::byte* source, int64_t nbytes) const {
  const int64_t to_line = (k_cache_line_bytes - bytes_past_cache_line(target)) % k_cache_line_bytes;
  const int64_t head = is_enabled_ ? std::min(to_line, nbytes) : nbytes;
  const int64_t tail = (nbytes - head) % k_cache_line_bytes;
  std::copy_n(source, head, target);
  store_lines(target + head, source + head, nbytes - head - tail);
  std::copy_n(source + nbytes - tail, tail, target + nbytes - tail);
}

}  // namespace weft::impl::cpu
