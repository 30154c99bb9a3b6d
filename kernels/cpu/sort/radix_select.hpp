// Radix select. A row is read to count its keys by their top digit, and again to collect the few
// buckets that hold a wanted rank. A bucket too large to collect is counted by its next digit.
#pragma once

#include <map>
#include <numeric>
#include <vector>

#include "kernels/common/dims.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/tuning.hpp"
#include "kernels/scalar/sort_key.hpp"

namespace weft::impl::cpu {

// Finds the keys of given ranks in one row.
template <class Key>
class RadixSelect {
 public:
  // The codec must outlive it.
  RadixSelect(const KeyCodec<Key>& codec, const Key* row, int64_t length)
      : codec_(codec),
        row_(row),
        length_(length),
        part_length_(
            std::max(ceil_divide(length, thread_count()), sort_tuning::k_least_select_part)),
        parts_(ceil_divide(length, part_length_)),
        top_(count_buckets(Range<k_top_shift>{0})) {}

  // How many keys are the highest possible.
  [[nodiscard]] int64_t last_keys() const { return top_.last_keys; }

  [[nodiscard]] std::vector<Key> keys_at(const std::vector<int64_t>& ranks) const {
    return keys_among(Range<k_top_shift>{0}, top_.starts, ranks);
  }

 private:
  static constexpr int k_digit_bits =
      std::min(scalar::k_bit_count<Key>, sort_tuning::k_widest_digit_bits);
  static constexpr int64_t k_buckets = int64_t{1} << k_digit_bits;

  static constexpr int k_top_shift = scalar::k_bit_count<Key> - k_digit_bits;

  // The keys from `lowest` on that differ from it only in the digit at Shift, and below.
  template <int Shift>
  struct Range {
    Key lowest;

    // k_buckets for a key outside.
    [[nodiscard]] int64_t bucket_of(Key key) const {
      return Shift == k_top_shift
                 ? key >> Shift
                 : std::min<uint64_t>(static_cast<Key>(key - lowest) >> Shift, k_buckets);
    }
    [[nodiscard]] Key lowest_of(int64_t bucket) const {
      return static_cast<Key>(lowest + (static_cast<Key>(bucket) << Shift));
    }
  };

  struct Buckets {
    std::vector<int64_t> starts;  // each bucket's first rank in the range, then the range's count
    int64_t last_keys;
  };

  // Calls visit(part, keys, count) on blocks of the row. One thread has all of a part.
  template <class Visit>
  void for_each_block(const Visit& visit) const {
    parallel_for(parts_, 1, [&](int64_t first, int64_t last) {
      for (int64_t part = first; part < last; ++part) {
        const int64_t start = part * part_length_;
        codec_.for_each_block(
            row_, nullptr, start, std::min(start + part_length_, length_),
            [&](const Key* keys, int64_t /*start*/, int64_t count) { visit(part, keys, count); });
      }
    });
  }

  template <int Shift>
  static void count_block(Range<Shift> range, const Key* keys, int64_t count, int64_t* counts) {
    // Adding to one count again and again is slow, so a block that lies in one bucket goes at once.
    const auto differs = [first = keys[0]](Key key) { return ((key ^ first) >> Shift) != 0; };
    if (std::none_of(keys, keys + count, differs)) {
      counts[range.bucket_of(keys[0])] += count;
      return;
    }
    for (int64_t i = 0; i < count; ++i) {
      ++counts[range.bucket_of(keys[i])];
    }
  }

  template <int Shift>
  [[nodiscard]] Buckets count_buckets(Range<Shift> range) const {
    // Each part has a count for each bucket, then one of keys outside, then one of the last key.
    constexpr int64_t k_pitch = k_buckets + 2;
    const Scratch<int64_t> counts(parts_ * k_pitch);
    std::fill_n(counts.data(), parts_ * k_pitch, 0);
    for_each_block([&](int64_t part, const Key* keys, int64_t count) {
      int64_t* own = &counts[part * k_pitch];
      const int64_t in_last_bucket = own[k_buckets - 1];
      count_block(range, keys, count, own);
      if (own[k_buckets - 1] != in_last_bucket) {
        own[k_buckets + 1] += std::count(keys, keys + count, scalar::k_last_key<Key>);
      }
    });
    Buckets buckets{std::vector<int64_t>(k_buckets + 1), 0};
    const auto sizes = buckets.starts.begin() + 1;
    for (int64_t part = 0; part < parts_; ++part) {
      const int64_t* own = &counts[part * k_pitch];
      std::transform(own, own + k_buckets, sizes, sizes, std::plus<>());
      buckets.last_keys += own[k_buckets + 1];
    }
    std::partial_sum(sizes, buckets.starts.end(), sizes);
    return buckets;
  }

  // The keys of each of a few different buckets.
  template <int Shift>
  [[nodiscard]] std::vector<std::vector<Key>> collect(Range<Shift> range,
                                                      const std::vector<int64_t>& buckets) const {
    const int64_t listed = std::ssize(buckets);
    if (listed == 0) {
      return {};
    }
    std::vector<int8_t> list_of(k_buckets + 1, -1);
    for (int64_t which = 0; which < listed; ++which) {
      list_of[buckets[which]] = static_cast<int8_t>(which);
    }
    std::vector<std::vector<Key>> lists(parts_ * listed);
    for_each_block([&](int64_t part, const Key* keys, int64_t count) {
      const int8_t* table = list_of.data();
      const Range<Shift> local = range;  // stores cannot change a copy
      for (int64_t i = 0; i < count; ++i) {
        if (const int8_t list = table[local.bucket_of(keys[i])]; list >= 0) [[unlikely]] {
          lists[(part * listed) + list].push_back(keys[i]);
        }
      }
    });
    for (int64_t list = listed; list < std::ssize(lists); ++list) {
      const std::vector<Key> more = std::move(lists[list]);
      lists[list % listed].insert(lists[list % listed].end(), more.begin(), more.end());
    }
    lists.resize(listed);
    return lists;
  }

  // The keys of ranks that count from the start of one bucket, without collecting it.
  template <int Shift>
  [[nodiscard]] std::vector<Key> keys_within(Key lowest, const std::vector<int64_t>& ranks) const {
    if constexpr (Shift == 0) {
      return std::vector<Key>(ranks.size(), lowest);
    } else {
      const Range<Shift - k_digit_bits> range{lowest};
      return keys_among(range, count_buckets(range).starts, ranks);
    }
  }

  // The ranks count from the start of the range.
  template <int Shift>
  [[nodiscard]] std::vector<Key> keys_among(Range<Shift> range, const std::vector<int64_t>& starts,
                                            const std::vector<int64_t>& ranks) const {
    std::map<int64_t, std::vector<size_t>> asked;  // of each bucket, which of the ranks it has
    for (size_t which = 0; which < ranks.size(); ++which) {
      asked[std::ranges::upper_bound(starts, ranks[which]) - starts.begin() - 1].push_back(which);
    }

    std::vector<Key> keys(ranks.size());
    std::vector<int64_t> small_buckets;
    for (const auto& [bucket, askers] : asked) {
      if (Shift > 0 &&
          starts[bucket + 1] - starts[bucket] <= length_ / sort_tuning::k_least_collected_ratio) {
        small_buckets.push_back(bucket);
        continue;
      }
      std::vector<int64_t> inner_ranks;
      for (const size_t which : askers) {
        inner_ranks.push_back(ranks[which] - starts[bucket]);
      }
      const std::vector<Key> found = keys_within<Shift>(range.lowest_of(bucket), inner_ranks);
      for (size_t i = 0; i < askers.size(); ++i) {
        keys[askers[i]] = found[i];
      }
    }

    std::vector<std::vector<Key>> members = collect(range, small_buckets);
    for (size_t list = 0; list < members.size(); ++list) {
      for (const size_t which : asked[small_buckets[list]]) {
        const auto wanted = members[list].begin() + (ranks[which] - starts[small_buckets[list]]);
        std::nth_element(members[list].begin(), wanted, members[list].end());
        keys[which] = *wanted;
      }
    }
    return keys;
  }

  const KeyCodec<Key>& codec_;
  const Key* row_;
  int64_t length_;
  int64_t part_length_;
  int64_t parts_;
  Buckets top_;
};

}  // namespace weft::impl::cpu
