#include "kernels/common/pool_account.hpp"

namespace weft::impl {

uint64_t PoolAccount::reserve(uint64_t nbytes) {
  const uint64_t limit = limit_;
  uint64_t before = in_use_;
  do {
    if (nbytes > limit || before > limit - nbytes) {
      fail(ErrorCode::out_of_memory, "out of memory: ", nbytes, " bytes on top of the ", before,
           " in use would pass the pool's limit of ", limit);
    }
  } while (!in_use_.compare_exchange_weak(before, before + nbytes));
  return before + nbytes;
}

}  // namespace weft::impl
