// Counting kernels, which is how a test sees fusion.
#pragma once

#include <cstdint>
#include <functional>
#include <weft/library.hpp>
#include <weft/stream.hpp>

#include "tests/support/environment.hpp"

namespace weft::test {

/** The kernels that some calls launch before they return. */
inline std::int64_t kernels_of(const std::function<void()>& calls) {
  const std::uint64_t before = device().kernel_count();
  calls();
  return static_cast<std::int64_t>(device().kernel_count() - before);
}

/** The distinct kernels that this process has needed, whatever was in the cache on disk. */
inline std::uint64_t kernels_loaded() {
  const KernelCacheStats stats = kernel_cache_stats();
  return stats.compiled + stats.read_from_disk;
}

}  // namespace weft::test
