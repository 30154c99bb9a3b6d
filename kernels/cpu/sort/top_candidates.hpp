#pragma once

#include <vector>

#include "kernels/common/dims.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/sort_words.hpp"

namespace weft::impl::cpu {

// The `kept` lowest keys from `first` up to `last`, and perhaps more, each above its position.
template <class Key>
std::vector<WordPair> top_candidates_among(const Key* row, int64_t first, int64_t last,
                                           int64_t kept, const KeyCodec<Key>& codec) {
  std::vector<WordPair> candidates;
  // Once `kept` are known, a later element must beat the worst of them: a tie goes to the earlier.
  bool bounded = false;
  Key bound = 0;
  codec.for_each_block(
      row, nullptr, first, last, [&](const Key* keys, int64_t start, int64_t count) {
        if (bounded &&
            std::count_if(keys, keys + count, [bound](Key key) { return key < bound; }) == 0) {
          return;
        }
        for (int64_t i = 0; i < count; ++i) {
          if (!bounded || keys[i] < bound) {
            candidates.push_back({static_cast<uint64_t>(start + i), keys[i]});
          }
        }
        if (std::ssize(candidates) >= 2 * kept) {
          std::nth_element(candidates.begin(), candidates.begin() + (kept - 1), candidates.end());
          candidates.resize(kept);
          bound = static_cast<Key>(candidates.back().hi);
          bounded = true;
        }
      });
  return candidates;
}

// As above for a whole row, in one pass on all threads.
template <class Key>
std::vector<WordPair> top_candidates(const Key* row, int64_t length, int64_t kept,
                                     const KeyCodec<Key>& codec) {
  const int64_t part_length =
      std::max({ceil_divide(length, thread_count()), k_sort_grain, 16 * kept});
  std::vector<std::vector<WordPair>> parts(ceil_divide(length, part_length));
  parallel_for(std::ssize(parts), 1, [&](int64_t first, int64_t last) {
    for (int64_t part = first; part < last; ++part) {
      const int64_t start = part * part_length;
      parts[part] =
          top_candidates_among(row, start, std::min(start + part_length, length), kept, codec);
    }
  });
  std::vector<WordPair> all = std::move(parts[0]);
  for (size_t part = 1; part < parts.size(); ++part) {
    all.insert(all.end(), parts[part].begin(), parts[part].end());
  }
  return all;
}

}  // namespace weft::impl::cpu
