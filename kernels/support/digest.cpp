#include "kernels/support/digest.hpp"

// Compiled in, so that programs need no libxxhash.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace weft::impl {

Digest Digest::of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

}  // namespace weft::impl
