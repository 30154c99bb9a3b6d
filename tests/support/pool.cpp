#include "tests/support/pool.hpp"

#include "tests/support/environment.hpp"

namespace weft::test {

std::int64_t bytes_in_use() {
  device().synchronize();
  return static_cast<std::int64_t>(device().pool_stats().in_use);
}

std::int64_t peak_bytes_of(const std::function<void()>& call) {
  const std::int64_t before = bytes_in_use();
  device().reset_pool_peak();
  call();
  device().synchronize();
  return static_cast<std::int64_t>(device().pool_stats().peak) - before;
}

PoolLimit::PoolLimit(std::int64_t nbytes) {
  device().set_pool_limit(bytes_in_use() + nbytes);
}

PoolLimit::~PoolLimit() {
  WeftError_Release(WeftDevice_SetPoolLimit(device().get(), UINT64_MAX));
}

}  // namespace weft::test
