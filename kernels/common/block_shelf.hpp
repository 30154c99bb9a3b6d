#pragma once

#include <cstdint>

#include "kernels/common/backend.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl {

// The blocks freed most recently, kept for requests of the same size. The owner does the locking.
class BlockShelf {
 public:
  explicit BlockShelf(uint64_t most_bytes) : most_bytes_(most_bytes) {}

  [[nodiscard]] uint64_t nbytes() const { return nbytes_; }

  // Null if no block has that size.
  std::byte* take(uint64_t nbytes) {
    for (int i = blocks_.size() - 1; i >= 0; --i) {
      if (blocks_[i].nbytes == nbytes) {
        return remove(i).data;
      }
    }
    return nullptr;
  }

  // Keeps the block if it can, and calls `discard` on whatever there is no room for.
  template <class Discard>
  void put(Block block, const Discard& discard) {
    if (block.nbytes > most_bytes_) {
      discard(block);
      return;
    }
    while (blocks_.size() == k_most_blocks || nbytes_ + block.nbytes > most_bytes_) {
      discard(remove(0));
    }
    blocks_.push_back(block);
    nbytes_ += block.nbytes;
  }

  // Discards the oldest blocks until at most `kept` bytes are left.
  template <class Discard>
  void shrink_to(uint64_t kept, const Discard& discard) {
    while (nbytes_ > kept) {
      discard(remove(0));
    }
  }

 private:
  static constexpr int k_most_blocks = 64;

  Block remove(int index) {
    const Block block = blocks_[index];
    blocks_.erase(index);
    nbytes_ -= block.nbytes;
    return block;
  }

  SmallVector<Block, k_most_blocks> blocks_;  // oldest first
  uint64_t nbytes_ = 0;
  uint64_t most_bytes_;
};

constexpr uint64_t round_up(uint64_t nbytes, uint64_t granule) {
  return (nbytes + granule - 1) / granule * granule;
}

}  // namespace weft::impl
