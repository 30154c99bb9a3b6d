#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <vector>

#include "kernels/common/dims.hpp"
#include "kernels/cpu/scan/tuning.hpp"

namespace weft::impl::cpu {

// Rows with a state for each line, which together precede a block. The earliest is first.
struct Carries {
  const uint64_t* words = nullptr;
  int64_t pitch = 0;  // in words
  int64_t count = 0;

  [[nodiscard]] const void* operator[](int64_t row) const { return words + (row * pitch); }
};

// The merged states of all the blocks so far, for several lines at once. Blocks are merged in
// groups, those in larger groups and so on, like the digits of a counter.
class Carry {
 public:
  using Merge = void (*)(void* states, const void* later, int64_t count);

  // If it `keeps_levels`, it gives a carry for each digit, as kernels/scalar/running_folds.hpp
  // describes, and merging must commute. Otherwise it gives one.
  Carry(Merge merge, int state_size, bool keeps_levels, int64_t most_lines, int64_t most_blocks)
      : merge_(merge),
        state_size_(state_size),
        keeps_levels_(keeps_levels),
        storage_(2 * (std::bit_width(static_cast<uint64_t>(most_blocks)) + 2) *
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

  // Goes on after what another has carried. There must be no blocks.
  void resume(const Carries& earlier) {
    for (int64_t row = 0; row < earlier.count; ++row) {
      copy(subtree(depth_++), earlier[row]);
    }
  }

  void push(const void* states) {
    const int bits = keeps_levels_ ? scan_tuning::k_level_radix_bits : 1;
    const uint64_t last_digit = (1U << bits) - 1;
    for (uint64_t digits = count_++;; digits >>= bits) {
      if ((digits & last_digit) != 0) {
        merge_(subtree(--depth_), states, width_);
        states = subtree(depth_);
      }
      if ((digits & last_digit) != last_digit) {
        break;
      }
    }
    if (states != subtree(depth_)) {
      copy(subtree(depth_), states);
    }
    if (depth_ > 0 && !keeps_levels_) {
      copy(prefix(depth_), prefix(depth_ - 1));
      merge_(prefix(depth_), subtree(depth_), width_);
    }
    ++depth_;
  }

  [[nodiscard]] bool is_empty() const { return depth_ == 0; }

  [[nodiscard]] Carries carries() {
    if (keeps_levels_ || is_empty()) {
      return {subtree(0), 2 * words_, depth_};
    }
    return {prefix(depth_ - 1), 0, 1};
  }

  // There must be blocks.
  void copy_total(void* states) {
    const Carries all = carries();
    copy(states, all[all.count - 1]);
    for (int64_t row = all.count - 2; row >= 0; --row) {
      merge_(states, all[row], width_);
    }
  }

  // Copies the carries to rows that are `pitch` words apart.
  Carries save(uint64_t* words, int64_t pitch) {
    const Carries all = carries();
    for (int64_t row = 0; row < all.count; ++row) {
      copy(words + (row * pitch), all[row]);
    }
    return {words, pitch, all.count};
  }

 private:
  uint64_t* subtree(int64_t level) { return storage_.data() + (2 * level * words_); }
  // The subtrees up to this one, merged.
  uint64_t* prefix(int64_t level) { return subtree(level) + (level > 0 ? words_ : 0); }
  void copy(void* to, const void* from) const { std::memcpy(to, from, width_ * state_size_); }

  Merge merge_;
  int state_size_;
  bool keeps_levels_;
  int64_t width_ = 0;
  int64_t words_ = 0;
  int64_t depth_ = 0;
  uint64_t count_ = 0;
  std::vector<uint64_t> storage_;
};

}  // namespace weft::impl::cpu
