// Stable argsort and top-k of one row. Highway's quicksort is not stable, so equal keys are told
// apart by sorting their positions with them. Keys of a short range take a counting sort instead.
#pragma once

#include <bit>
#include <limits>
#include <optional>
#include <ranges>
#include <span>

#include "kernels/common/tasks/sort.hpp"
#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/tuning.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/sort_words.hpp"
#include "kernels/cpu/sort/top_candidates.hpp"
#include "kernels/cpu/sort/tuning.hpp"
#include "kernels/cpu/sort/workspace.hpp"

namespace weft::impl::cpu {

// Whether so few are kept that selecting them before the sort pays, and takes no more memory.
template <class Key>
bool selects(int64_t kept, int64_t count) {
  constexpr int64_t k_least_ratio = sizeof(Key) == sizeof(uint64_t)
                                        ? sort_tuning::k_least_wide_selection_ratio
                                        : sort_tuning::k_least_narrow_selection_ratio;
  return kept <= count / k_least_ratio;
}

// From one thread's counters to the next's.
inline constexpr int64_t k_rank_pitch =
    sort_tuning::k_most_counted_keys + (engine_tuning::k_false_sharing_bytes / sizeof(int64_t));

inline int64_t counting_parts(int64_t count) {
  return std::clamp<int64_t>(count / sort_tuning::k_sort_grain, 1, thread_count());
}

// The highest key that can share a word with one of `count` places.
inline uint64_t room_beside_places(int64_t count) {
  return std::numeric_limits<uint64_t>::max() >> std::bit_width(static_cast<uint64_t>(count));
}

// Sorts one row of a task that does more than sort all its values.
template <class Key>
class RowSort {
 public:
  RowSort(const SortTask& row, const KeyCodec<Key>& codec, Workspace& workspace)
      : codec_(codec),
        workspace_(workspace),
        input_(reinterpret_cast<const Key*>(row.input.data)),
        order_(row.order),
        values_(reinterpret_cast<Key*>(row.values)),
        indices_(row.indices),
        length_(row.length),
        count_(row.count()),
        kept_(row.kept) {}

  // The most workspace that any row of the task can need.
  static int64_t most_nbytes(const SortTask& task) {
    const int64_t count = task.count();
    if (selects<Key>(task.kept, count)) {
      return TopCandidates<Key>(count, task.kept).room() * sizeof(WordPair);
    }
    const int64_t ranks =
        count >= sort_tuning::k_most_counted_keys ? counting_parts(count) * k_rank_pitch : 0;
    if (std::numeric_limits<Key>::max() > room_beside_places(count)) {
      return std::max<int64_t>(count * sizeof(WordPair), ranks * sizeof(int64_t));
    }
    const bool fits_in_result = task.indices != nullptr && task.kept == count;
    return std::max(fits_in_result ? 0 : count, ranks) * sizeof(uint64_t);
  }

  void run() const {
    if (selects<Key>(kept_, count_)) {
      select_and_sort();
    } else if (is_in_order()) {
      write_results([](int64_t rank) { return rank; });
    } else if (const auto range = countable_range()) {
      count_positions(range->first, range->second - range->first + 1);
    } else {
      sort_with_positions();
    }
  }

 private:
  void select_and_sort() const {
    const TopCandidates<Key> top(count_, kept_);
    const std::span<WordPair> pairs =
        top.find(input_, codec_, workspace_.room_for<WordPair>(top.room()));
    const auto [lowest, highest] =
        std::ranges::minmax(pairs | std::views::transform(&WordPair::hi));
    if (highest - lowest > room_beside_places(count_)) {
      sort_words(pairs.data(), std::ssize(pairs));
      write_results([&](int64_t rank) { return pairs[rank].lo; });
      return;
    }
    auto* words = reinterpret_cast<uint64_t*>(pairs.data());
    for (size_t i = 0; i < pairs.size(); ++i) {
      words[i] = ((pairs[i].hi - lowest) << place_bits()) | pairs[i].lo;
    }
    sort_placed_words(words, std::ssize(pairs));
  }

  // It ends at once on other data.
  [[nodiscard]] bool is_in_order() const {
    bool in_order = true;
    Key previous = 0;
    for (int64_t first = 0, last = sort_tuning::k_first_order_check; in_order && first < count_;
         first = last, last *= 2) {
      codec_.for_each_block(input_, order_, first, std::min(last, count_),
                            [&](const Key* keys, int64_t /*start*/, int64_t count) {
                              in_order = in_order && previous <= keys[0] &&
                                         std::is_sorted(keys, keys + count);
                              previous = keys[count - 1];
                            });
    }
    return in_order;
  }

  // Calls visit(key, place) for each element, on any thread.
  template <class Visit>
  void for_each_key(const Visit& visit) const {
    parallel_for(count_, sort_tuning::k_sort_grain, [&](int64_t first, int64_t last) {
      codec_.for_each_block(input_, order_, first, last,
                            [&](const Key* keys, int64_t start, int64_t count) {
                              const Visit local = visit;  // stores cannot change a copy's captures
                              for (int64_t i = 0; i < count; ++i) {
                                local(uint64_t{keys[i]}, static_cast<uint64_t>(start + i));
                              }
                            });
    });
  }

  // The lowest and highest key among the first `length`. A start order is not followed: all of the
  // row bounds any part.
  [[nodiscard]] std::pair<Key, Key> key_range(int64_t length) const {
    Key lowest = std::numeric_limits<Key>::max();
    Key highest = 0;
    codec_.for_each_block(input_, nullptr, 0, length,
                          [&](const Key* keys, int64_t /*start*/, int64_t count) {
                            Key low = lowest;
                            Key high = highest;
                            for (int64_t i = 0; i < count; ++i) {
                              low = std::min(low, keys[i]);
                              high = std::max(high, keys[i]);
                            }
                            lowest = low;
                            highest = high;
                          });
    return {lowest, highest};
  }

  // The range of the keys, if they are so few that positions are best sorted by counting.
  [[nodiscard]] std::optional<std::pair<Key, Key>> countable_range() const {
    const auto is_narrow = [](std::pair<Key, Key> range) {
      return static_cast<uint64_t>(range.second - range.first) < sort_tuning::k_most_counted_keys;
    };
    // Positions go straight to any place of the result, so that must not be the input.
    const bool suits = count_ >= sort_tuning::k_most_counted_keys && kept_ == count_ &&
                       indices_ != nullptr && static_cast<const void*>(indices_) != input_;
    if (!suits || !is_narrow(key_range(sort_tuning::k_first_range_check))) {
      return std::nullopt;
    }
    const auto range = key_range(length_);
    return is_narrow(range) ? std::optional(range) : std::nullopt;
  }

  // Each thread counts the keys of its part, and then knows the rank at which its next of each
  // goes.
  void count_positions(Key lowest, int64_t key_count) const {
    const int64_t parts = counting_parts(count_);
    int64_t* ranks = workspace_.room_for<int64_t>(parts * k_rank_pitch);
    std::fill_n(ranks, parts * k_rank_pitch, 0);
    const auto for_each_slot = [&](auto visit) {
      parallel_for(parts, 1, [&](int64_t first, int64_t last) {
        for (int64_t part = first; part < last; ++part) {
          codec_.for_each_block(input_, order_, count_ * part / parts, count_ * (part + 1) / parts,
                                [visit, lowest, own = &ranks[part * k_rank_pitch]](
                                    const Key* keys, int64_t start, int64_t count) {
                                  for (int64_t i = 0; i < count; ++i) {
                                    visit(own[keys[i] - lowest], start + i);
                                  }
                                });
        }
      });
    };
    for_each_slot([](int64_t& seen, int64_t /*place*/) { ++seen; });
    int64_t rank = 0;
    for (int64_t key = 0; key < key_count; ++key) {
      for (int64_t part = 0; part < parts; ++part) {
        rank += std::exchange(ranks[(part * k_rank_pitch) + key], rank);
      }
    }
    for_each_slot([places = indices_](int64_t& next, int64_t place) { places[next++] = place; });
    if (values_ != nullptr || order_ != nullptr) {
      write_results([places = indices_](int64_t sorted) { return places[sorted]; });
    }
  }

  // A key and its place share one word where they fit, which sorts much faster than a pair.
  void sort_with_positions() const {
    const uint64_t room = room_beside_places(count_);
    const auto [lowest, highest] =
        std::numeric_limits<Key>::max() <= room ? std::pair<Key, Key>() : key_range(length_);
    if (static_cast<uint64_t>(highest - lowest) > room) {
      WordPair* pairs = workspace_.room_for<WordPair>(count_);
      for_each_key([pairs](uint64_t key, uint64_t place) { pairs[place] = {place, key}; });
      sort_words(pairs, count_);
      write_results([&](int64_t rank) { return pairs[rank].lo; });
      return;
    }
    const bool fits_in_result = indices_ != nullptr && kept_ == count_;
    uint64_t* words = fits_in_result ? reinterpret_cast<uint64_t*>(indices_)
                                     : workspace_.room_for<uint64_t>(count_);
    for_each_key([words, shift = place_bits(), base = lowest](uint64_t key, uint64_t place) {
      words[place] = ((key - base) << shift) | place;
    });
    sort_placed_words(words, count_);
  }

  [[nodiscard]] int place_bits() const {
    return static_cast<int>(std::bit_width(static_cast<uint64_t>(count_)));
  }

  // Each has a key above its place.
  void sort_placed_words(uint64_t* words, int64_t count) const {
    sort_words(words, count);
    const uint64_t place_mask = (uint64_t{1} << place_bits()) - 1;
    write_results([=](int64_t rank) { return words[rank] & place_mask; });
  }

  template <class PlaceOf>
  void write_results(const PlaceOf& place_of) const {
    parallel_for(kept_, sort_tuning::k_sort_grain, [&](int64_t first, int64_t last) {
      for (int64_t rank = first; rank < last; ++rank) {
        const auto place = static_cast<int64_t>(place_of(rank));
        const int64_t position = order_ != nullptr ? order_[place] : place;
        if (values_ != nullptr) {
          values_[rank] = input_[position];
        }
        if (indices_ != nullptr) {
          indices_[rank] = position;
        }
      }
    });
  }

  const KeyCodec<Key>& codec_;
  Workspace& workspace_;
  const Key* input_;
  const int64_t* order_;
  Key* values_;
  int64_t* indices_;
  int64_t length_;
  int64_t count_;
  int64_t kept_;
};

}  // namespace weft::impl::cpu
