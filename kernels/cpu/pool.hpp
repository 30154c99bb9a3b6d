#pragma once

#include <atomic>

#include "kernels/common/block_shelf.hpp"
#include "kernels/common/process.hpp"

namespace weft::impl::cpu {

// Host memory for arrays. Reusing blocks saves the page faults that fresh ones cost.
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
  std::byte* take_from_system(uint64_t nbytes);
  void return_to_system(Block block);

  PoolAccount account_;
  uint64_t memory_size_;
  std::atomic<uint64_t> held_{0};
  ForkSafeMutex mutex_;
  BlockShelf shelf_;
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
