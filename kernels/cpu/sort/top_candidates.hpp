#pragma once

#include <span>

#include "kernels/common/dims.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/sort_words.hpp"

namespace weft::impl::cpu {

// Finds the `kept` lowest keys of a row, and perhaps more, in one pass on all threads.
template <class Key>
class TopCandidates {
 public:
  TopCandidates(int64_t length, int64_t kept)
      : length_(length),
        kept_(kept),
        parts_(std::clamp<int64_t>(length / std::max(k_sort_grain, 16 * kept), 1, thread_count())) {
  }

  // How many pairs find() works in.
  [[nodiscard]] int64_t room() const { return parts_ * room_of_part(); }

  // Each key is above its position.
  std::span<WordPair> find(const Key* row, const KeyCodec<Key>& codec, WordPair* pairs) const {
    parallel_for(parts_, 1, [&](int64_t first, int64_t last) {
      for (int64_t part = first; part < last; ++part) {
        find_among(row, length_ * part / parts_, length_ * (part + 1) / parts_, codec,
                   pairs + (part * room_of_part()));
      }
    });
    for (int64_t part = 1; part < parts_; ++part) {
      std::copy_n(pairs + (part * room_of_part()), kept_, pairs + (part * kept_));
    }
    return {pairs, static_cast<size_t>(parts_ * kept_)};
  }

 private:
  [[nodiscard]] int64_t room_of_part() const { return (2 * kept_) + KeyCodec<Key>::k_block; }

  // Puts the `kept` lowest first. There must be so many.
  void find_among(const Key* row, int64_t first, int64_t last, const KeyCodec<Key>& codec,
                  WordPair* pairs) const {
    int64_t found = 0;
    // Once `kept` are known, a later element must beat the worst of them: a tie goes to the
    // earlier.
    bool bounded = false;
    Key bound = 0;
    const auto drop_worst = [&] {
      std::nth_element(pairs, pairs + (kept_ - 1), pairs + found);
      found = kept_;
      bound = static_cast<Key>(pairs[kept_ - 1].hi);
      bounded = true;
    };
    codec.for_each_block(
        row, nullptr, first, last, [&](const Key* keys, int64_t start, int64_t count) {
          if (bounded &&
              std::count_if(keys, keys + count, [bound](Key key) { return key < bound; }) == 0) {
            return;
          }
          for (int64_t i = 0; i < count; ++i) {
            if (!bounded || keys[i] < bound) {
              pairs[found++] = {static_cast<uint64_t>(start + i), keys[i]};
            }
          }
          if (found >= 2 * kept_) {
            drop_worst();
          }
        });
    drop_worst();
  }

  int64_t length_;
  int64_t kept_;
  int64_t parts_;
};

}  // namespace weft::impl::cpu
