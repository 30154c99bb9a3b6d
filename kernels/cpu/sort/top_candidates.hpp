// Top-k by a sampled threshold. One pass gathers the keys at or below it, and quickselect trims
// them whenever they fill their room. Should the sample mislead, a second pass follows.
#pragma once

#include <cmath>
#include <limits>
#include <span>

#include "kernels/common/dims.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/sort_words.hpp"
#include "kernels/cpu/sort/tuning.hpp"

namespace weft::impl::cpu {

// Finds the `kept` lowest keys of a row, and perhaps more, on all threads.
template <class Key>
class TopCandidates {
 public:
  TopCandidates(int64_t length, int64_t kept)
      : length_(length),
        kept_(kept),
        parts_(std::clamp<int64_t>(
            length / std::max(sort_tuning::k_sort_grain, sort_tuning::k_least_part_per_kept * kept),
            1, thread_count())) {}

  // How many pairs find() works in.
  [[nodiscard]] int64_t room() const { return parts_ * room_of_part(); }

  // Each key is above its position.
  std::span<WordPair> find(const Key* row, const KeyCodec<Key>& codec, WordPair* pairs) const {
    int64_t found = find_up_to(likely_bound(row, codec), row, codec, pairs);
    if (found < kept_) {
      found = find_up_to(std::numeric_limits<Key>::max(), row, codec, pairs);
    }
    // A sort is quicker than a selection that would leave it much the same work.
    if (found > kept_ + (kept_ / 2)) {
      std::nth_element(pairs, pairs + (kept_ - 1), pairs + found);
      found = kept_;
    }
    return {pairs, static_cast<size_t>(found)};
  }

 private:
  // The last pair of a part's room says how many it found.
  [[nodiscard]] int64_t room_of_part() const { return (2 * kept_) + sort_tuning::k_key_block + 1; }

  // A key that `kept` or more are at or below, some 49 times in 50.
  [[nodiscard]] Key likely_bound(const Key* row, const KeyCodec<Key>& codec) const {
    constexpr uint64_t k_golden_ratio = 0x9e3779b97f4a7c15;
    const int64_t count =
        std::min(length_ / sort_tuning::k_least_sample_spacing, sort_tuning::k_most_samples);
    const double expected = static_cast<double>(count) * kept_ / length_;
    const auto rank = static_cast<int64_t>(expected + (2 * std::sqrt(expected)) + 1);
    if (rank >= count) {
      return std::numeric_limits<Key>::max();
    }
    // NOLINTNEXTLINE(*-member-init): written before it is read
    std::array<Key, sort_tuning::k_most_samples> samples;
    const auto spacing = static_cast<uint64_t>(length_ / count);
    for (int64_t i = 0; i < count; ++i) {
      // Evenly spaced samples could keep step with a period in the row.
      const auto within = static_cast<uint64_t>((__uint128_t{i * k_golden_ratio} * spacing) >> 64U);
      samples[i] = row[(i * spacing) + within];
    }
    codec.encode(samples.data(), samples.data(), count);
    std::nth_element(samples.begin(), samples.begin() + rank, samples.begin() + count);
    return samples[rank];
  }

  // Gathers the candidates that are not above `bound`, and counts them.
  int64_t find_up_to(Key bound, const Key* row, const KeyCodec<Key>& codec, WordPair* pairs) const {
    const auto found_by = [&](int64_t part) {
      return &pairs[((part + 1) * room_of_part()) - 1].lo;
    };
    parallel_for(parts_, 1, [&](int64_t first, int64_t last) {
      for (int64_t part = first; part < last; ++part) {
        *found_by(part) = find_among(row, length_ * part / parts_, length_ * (part + 1) / parts_,
                                     bound, codec, pairs + (part * room_of_part()));
      }
    });
    auto found = static_cast<int64_t>(*found_by(0));
    for (int64_t part = 1; part < parts_; ++part) {
      const auto more = static_cast<int64_t>(*found_by(part));
      std::copy_n(pairs + (part * room_of_part()), more, pairs + found);
      found += more;
    }
    return found;
  }

  int64_t find_among(const Key* row, int64_t first, int64_t last, Key bound,
                     const KeyCodec<Key>& codec, WordPair* pairs) const {
    int64_t found = 0;
    bool is_settled = false;  // whether no key can beat those found
    codec.for_each_block(row, nullptr, first, last,
                         [&](const Key* keys, int64_t start, int64_t count) {
                           if (!is_settled) {
                             found += gather(keys, start, count, bound, pairs + found);
                           }
                           if (found >= 2 * kept_) {
                             // A later element must now beat the worst that is kept: a tie goes to
                             // the earlier.
                             std::nth_element(pairs, pairs + (kept_ - 1), pairs + found);
                             found = kept_;
                             is_settled = pairs[kept_ - 1].hi == 0;
                             bound = static_cast<Key>(pairs[kept_ - 1].hi - 1);
                           }
                         });
    return found;
  }

  // Each key is written and then kept or not, since a branch would often be mispredicted.
  static int64_t gather(const Key* keys, int64_t start, int64_t count, Key bound, WordPair* out) {
    int64_t found = 0;
    for (int64_t first = 0; first < count; first += sort_tuning::k_keys_tested_together) {
      const int64_t last = std::min(first + sort_tuning::k_keys_tested_together, count);
      Key wanted = 0;
      for (int64_t i = first; i < last; ++i) {
        wanted += keys[i] <= bound ? 1 : 0;
      }
      for (int64_t i = first; wanted > 0 && i < last; ++i) {
        out[found].lo = start + i;
        out[found].hi = keys[i];
        found += keys[i] <= bound ? 1 : 0;
      }
    }
    return found;
  }

  int64_t length_;
  int64_t kept_;
  int64_t parts_;
};

}  // namespace weft::impl::cpu
