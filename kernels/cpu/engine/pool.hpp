#pragma once

#include <atomic>

#include "kernels/common/block_shelf.hpp"
#include "kernels/cpu/engine/page_shelf.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl::cpu {

// Host memory for arrays. Reusing blocks saves the page faults that fresh ones cost. It holds at
// most twice what has been in use at once since the last trim.
class Pool {
 public:
  static Pool& instance();

  std::byte* allocate(uint64_t nbytes);
  void deallocate(Block block) noexcept;
  void trim();
  [[nodiscard]] uint64_t held() const { return held_; }
  PoolAccount& account() { return account_; }

 private:
  explicit Pool(uint64_t memory_size);

  // These need the lock.
  std::byte* take_from_system(uint64_t nbytes);
  void shrink_idle_to(uint64_t nbytes);
  void free_block(Block block);
  void unmap(Block range);
  [[nodiscard]] uint64_t handed_out() const;

  PoolAccount account_;
  uint64_t memory_size_;
  uint64_t most_idle_;
  std::atomic<uint64_t> held_{0};
  ForkSafeMutex mutex_;
  // Not the account's, whose peak a program may reset in each turn of a loop.
  uint64_t in_use_ = 0;
  uint64_t peak_ = 0;
  BlockShelf small_blocks_;
  PageShelf pages_;
};

// An algorithm's working memory, from the pool. It is not initialised.
template <class T>
class Scratch {
 public:
  explicit Scratch(int64_t count)
      : block_{count > 0 ? Pool::instance().allocate(count * sizeof(T)) : nullptr,
               count * sizeof(T)} {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (block_.data != nullptr) {
      Pool::instance().deallocate(block_);
    }
  }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(block_.data); }
  T& operator[](int64_t index) const { return data()[index]; }

 private:
  Block block_;
};

}  // namespace weft::impl::cpu
