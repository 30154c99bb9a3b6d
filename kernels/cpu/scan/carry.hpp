#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "kernels/common/dims.hpp"

namespace weft::impl::cpu {

// The merged states of all the blocks so far, for several lines at once. Blocks are merged in
// pairs, pairs in fours and so on, like the digits of a binary counter.
class Carry {
 public:
  using Merge = void (*)(void* states, const void* later, int64_t count);

  Carry(Merge merge, int state_size, int64_t most_lines, int64_t most_blocks)
      : merge_(merge),
        state_size_(state_size),
        storage_(2 * (std::bit_width(static_cast<uint64_t>(most_blocks)) + 1) *
                 ceil_divide(most_lines * state_size, sizeof(uint64_t))) {}

  // Starts again with no blocks, for `width` lines.
  void reset(int64_t width) {
    width_ = width;
    words_ = ceil_divide(width * state_size_, sizeof(uint64_t));
    clear();
  }

  void clear() {
    depth_ = 0;
    count_ = 0;
  }

  void push(const void* states) {
    copy(subtree(depth_), states);
    for (uint64_t bits = count_++; (bits & 1U) != 0; bits >>= 1U) {
      --depth_;
      merge_(subtree(depth_), subtree(depth_ + 1), width_);
    }
    if (depth_ > 0) {
      copy(prefix(depth_), prefix(depth_ - 1));
      merge_(prefix(depth_), subtree(depth_), width_);
    }
    ++depth_;
  }

  // Null if there are no blocks.
  [[nodiscard]] const void* total() { return depth_ > 0 ? prefix(depth_ - 1) : nullptr; }
  // There must be blocks.
  void copy_total(void* states) { copy(states, prefix(depth_ - 1)); }

 private:
  uint64_t* subtree(int64_t level) { return storage_.data() + (2 * level * words_); }
  // The subtrees up to this one, merged.
  uint64_t* prefix(int64_t level) { return subtree(level) + (level > 0 ? words_ : 0); }
  void copy(void* to, const void* from) const { std::memcpy(to, from, width_ * state_size_); }

  Merge merge_;
  int state_size_;
  int64_t width_ = 0;
  int64_t words_ = 0;
  int64_t depth_ = 0;
  uint64_t count_ = 0;
  std::vector<uint64_t> storage_;
};

}  // namespace weft::impl::cpu
