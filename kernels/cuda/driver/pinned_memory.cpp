#include "kernels/cuda/driver/pinned_memory.hpp"

#include <algorithm>

#include "kernels/support/machine.hpp"

namespace weft::impl::cuda {

std::byte* PinnedMemory::allocate(uint64_t nbytes) {
  const Context::Scope scope(context_);
  std::unique_lock lock(mutex_);
  if (const auto same = std::ranges::find(idle_, nbytes, &Block::nbytes); same != idle_.end()) {
    in_use_.splice(in_use_.begin(), idle_, same);
    return same->data;
  }
  lock.unlock();

  trim();
  std::list<Block> fresh(1);
  void* data = nullptr;
  if (nbytes > available_memory() ||
      driver().cuMemHostAlloc.call(&data, nbytes, CU_MEMHOSTALLOC_PORTABLE) != CUDA_SUCCESS) {
    fail(ErrorCode::out_of_memory, "out of memory: ", nbytes,
         " bytes of host memory could not be pinned");
  }
  fresh.front() = {static_cast<std::byte*>(data), nbytes};
  lock.lock();
  in_use_.splice(in_use_.begin(), fresh);
  return in_use_.front().data;
}

void PinnedMemory::free(std::byte* data) noexcept {
  if (!context_.is_abandoned()) {
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.begin(), in_use_, std::ranges::find(in_use_, data, &Block::data));
  }
}

void PinnedMemory::trim() {
  std::list<Block> unused;
  {
    const std::scoped_lock lock(mutex_);
    unused.swap(idle_);
  }
  for (const Block& block : unused) {
    context_.clean_up([&] { context_.call(driver().cuMemFreeHost, block.data); });
  }
}

}  // namespace weft::impl::cuda
