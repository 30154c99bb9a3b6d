// Linked into a copy of the library, to make its allocations fail on request. The copy is
// preloaded, so that the standard library uses this `operator new` too; the other forms call these.

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "kernels/common/pool_account.hpp"

namespace {

class Countdown {
 public:
  void start(int64_t successes, int64_t failures) {
    first_failure_ = successes;
    last_failure_ = successes + failures - 1;
    seen_ = 0;
  }

  // Returns whether any allocation was failed.
  bool stop() { return seen_ > first_failure_.exchange(k_never); }

  bool is_due() {
    const int64_t number = seen_++;
    return number >= first_failure_ && number <= last_failure_;
  }

 private:
  static constexpr int64_t k_never = INT64_MAX;
  std::atomic<int64_t> first_failure_{k_never};
  std::atomic<int64_t> last_failure_{0};
  std::atomic<int64_t> seen_{0};
};

constinit Countdown host;
constinit Countdown device;
constinit std::atomic<int64_t> live_blocks{0};

}  // namespace

void* operator new(std::size_t size) {
  void* block = host.is_due() ? nullptr : std::malloc(size > 0 ? size : 1);
  if (block == nullptr) {
    throw std::bad_alloc();
  }
  ++live_blocks;
  return block;
}

void operator delete(void* block) noexcept {
  live_blocks -= block != nullptr ? 1 : 0;
  std::free(block);
}

void operator delete(void* block, std::size_t /*size*/) noexcept {
  operator delete(block);
}

// The linker sends calls of PoolAccount::reserve() here.
uint64_t real_reserve(weft::impl::PoolAccount* account,
                      uint64_t nbytes) asm("__real_" WEFT_RESERVE);
uint64_t failing_reserve(weft::impl::PoolAccount* account,
                         uint64_t nbytes) asm("__wrap_" WEFT_RESERVE);

uint64_t failing_reserve(weft::impl::PoolAccount* account, uint64_t nbytes) {
  if (device.is_due()) {
    weft::impl::fail(weft::impl::ErrorCode::out_of_memory, "out of memory, on request");
  }
  return real_reserve(account, nbytes);
}

#pragma GCC visibility push(default)
extern "C" {

void faults_start(int32_t on_device, int64_t successes, int64_t failures) {
  (on_device != 0 ? device : host).start(successes, failures);
}

int32_t faults_stop() {
  const bool host_failed = host.stop();
  return device.stop() || host_failed ? 1 : 0;
}

int64_t faults_live_blocks() {
  return live_blocks;
}
}
#pragma GCC visibility pop
