// Watching and limiting the pool of the device under test.
#pragma once

#include <cstdint>
#include <functional>

namespace weft::test {

inline constexpr std::int64_t k_mebibyte = 1 << 20;

/** The bytes in use once all queued work is done. */
std::int64_t bytes_in_use();

/** The most bytes that a call has in use at once, beyond those in use before it. */
std::int64_t peak_bytes_of(const std::function<void()>& call);

/** Lets only `nbytes` more be in use, until the end of the scope. */
class PoolLimit {
 public:
  explicit PoolLimit(std::int64_t nbytes);
  PoolLimit(const PoolLimit&) = delete;
  PoolLimit& operator=(const PoolLimit&) = delete;
  ~PoolLimit();
};

}  // namespace weft::test
