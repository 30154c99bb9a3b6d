#pragma once

#include <atomic>

#include "kernels/common/block_shelf.hpp"
#include "kernels/common/process.hpp"

namespace weft::impl::cpu {

// Host memory for arrays. Reusing blocks saves the page faults that fresh ones cost.
class Pool {
 public:
  Pool(PoolAccount& account, uint64_t memory_size);

  std::byte* allocate(uint64_t nbytes);
  void deallocate(Block block) noexcept;
  void trim();
  [[nodiscard]] uint64_t held() const { return held_; }

 private:
  std::byte* take_from_system(uint64_t nbytes);
  void return_to_system(Block block);

  PoolAccount& account_;
  uint64_t memory_size_;
  std::atomic<uint64_t> held_{0};
  ForkSafeMutex mutex_;
  BlockShelf shelf_;
};

}  // namespace weft::impl::cpu
