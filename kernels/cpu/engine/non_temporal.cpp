#include "kernels/cpu/engine/non_temporal.hpp"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <cstring>

#include "kernels/support/machine.hpp"

namespace weft::impl::cpu {
namespace {

#ifdef __SSE2__

void stream_lines(std::byte* target, const std::byte* source, int64_t nbytes) {
#pragma GCC unroll 4
  for (int64_t i = 0; i < nbytes; i += sizeof(__m128i)) {
    _mm_stream_si128(reinterpret_cast<__m128i*>(target + i),
                     _mm_loadu_si128(reinterpret_cast<const __m128i*>(source + i)));
  }
}

void finish_streaming() {
  _mm_sfence();
}

#else

void stream_lines(std::byte* target, const std::byte* source, int64_t nbytes) {
  std::memcpy(target, source, nbytes);
}

void finish_streaming() {}

#endif

}  // namespace

bool outgrows_caches(int64_t nbytes) {
  // The size of a cache may be unknown, or that of one which many cores must share.
  constexpr int64_t k_least = int64_t{8} << 20U;
  constexpr int64_t k_most = int64_t{64} << 20U;
  if (nbytes < k_least) {
    return false;
  }
  static const auto cache_size = static_cast<int64_t>(last_level_cache_size());
  return nbytes >= std::min(cache_size / 4 * 3, k_most);
}

StreamingWriter::~StreamingWriter() {
  if (streams_) {
    finish_streaming();
  }
}

void StreamingWriter::copy(std::byte* target, const std::byte* source, int64_t nbytes) const {
  const int64_t to_line = (k_cache_line_bytes - bytes_past_cache_line(target)) % k_cache_line_bytes;
  const int64_t head = streams_ ? std::min(to_line, nbytes) : nbytes;
  const int64_t tail = (nbytes - head) % k_cache_line_bytes;
  std::copy_n(source, head, target);
  stream_lines(target + head, source + head, nbytes - head - tail);
  std::copy_n(source + nbytes - tail, tail, target + nbytes - tail);
}

}  // namespace weft::impl::cpu
