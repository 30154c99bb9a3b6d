// Highway's quicksort is not stable. Equal keys are told apart by sorting their positions with them
// or, where only values are wanted, by putting zeros and NaNs back in their first order.

#include "kernels/cpu/sort/sort.hpp"

#include <atomic>
#include <bit>
#include <limits>
#include <vector>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/pool.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/short_runs.hpp"
#include "kernels/cpu/sort/sort_words.hpp"
#include "kernels/cpu/sort/top_candidates.hpp"

namespace weft::impl::cpu {
namespace {

// Rows this short are sorted together faster than a few of their elements are selected.
constexpr int64_t k_longest_unselected_row = 256;

// Whether so few are kept that selecting them before the sort pays.
bool selects(int64_t kept, int64_t count) {
  constexpr int64_t k_least_ratio = 16;
  return kept <= count / k_least_ratio;
}

// Sorts one row of a task.
template <class Key>
class RowSort {
 public:
  RowSort(const SortTask& row, const KeyCodec<Key>& codec)
      : codec_(codec),
        input_(reinterpret_cast<const Key*>(row.input.data)),
        order_(row.order),
        values_(reinterpret_cast<Key*>(row.values)),
        indices_(row.indices),
        length_(row.length),
        count_(row.count()),
        kept_(row.kept),
        only_values_(row.only_sorts_values()) {}

  void run() const {
    if (selects(kept_, count_)) {
      std::vector<WordPair> pairs = top_candidates(input_, count_, kept_, codec_);
      sort_words(pairs.data(), std::ssize(pairs));
      write_results([&](int64_t rank) { return pairs[rank].lo; });
    } else if (only_values_) {
      sort_values();
    } else {
      sort_with_positions();
    }
  }

 private:
  // The elements whose keys do not give their bits back, in their first order.
  struct Ambiguous {
    Key zero_key = 0;
    std::vector<Key> zeros;
    std::vector<Key> nans;
  };

  [[nodiscard]] Ambiguous find_ambiguous() const {
    std::atomic<bool> any = false;
    parallel_for(count_, k_sort_grain, [&](int64_t first, int64_t last) {
      if (codec_.loses_bits(input_ + first, last - first)) {
        any = true;
      }
    });
    Ambiguous found;
    if (!any) {
      return found;
    }
    codec_.encode(&found.zero_key, &found.zero_key, 1);
    codec_.for_each_block(input_, nullptr, 0, count_,
                          [&](const Key* keys, int64_t start, int64_t count) {
                            for (int64_t i = 0; i < count; ++i) {
                              if (keys[i] == found.zero_key) {
                                found.zeros.push_back(input_[start + i]);
                              } else if (keys[i] == scalar::k_last_key<Key>) {
                                found.nans.push_back(input_[start + i]);
                              }
                            }
                          });
    return found;
  }

  void sort_values() const {
    const Ambiguous ambiguous = find_ambiguous();
    parallel_for(count_, k_sort_grain, [&](int64_t first, int64_t last) {
      codec_.encode(input_ + first, values_ + first, last - first);
    });
    sort_words(values_, count_);
    Key* zeros = ambiguous.zeros.empty()
                     ? values_
                     : std::lower_bound(values_, values_ + count_, ambiguous.zero_key);
    parallel_for(count_, k_sort_grain, [&](int64_t first, int64_t last) {
      codec_.decode(values_ + first, values_ + first, last - first);
    });
    std::ranges::copy(ambiguous.zeros, zeros);
    std::ranges::copy_backward(ambiguous.nans, values_ + count_);
  }

  // Calls visit(key, place) for each element, on any thread.
  template <class Visit>
  void for_each_key(const Visit& visit) const {
    parallel_for(count_, k_sort_grain, [&](int64_t first, int64_t last) {
      codec_.for_each_block(input_, order_, first, last,
                            [&](const Key* keys, int64_t start, int64_t count) {
                              const Visit local = visit;  // stores cannot change a copy's captures
                              for (int64_t i = 0; i < count; ++i) {
                                local(uint64_t{keys[i]}, static_cast<uint64_t>(start + i));
                              }
                            });
    });
  }

  // The lowest and highest key. A start order is not followed: all of the row bounds any part.
  [[nodiscard]] std::pair<Key, Key> key_range() const {
    Key lowest = std::numeric_limits<Key>::max();
    Key highest = 0;
    codec_.for_each_block(input_, nullptr, 0, length_,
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

  // A key and its place share one word where they fit, which sorts much faster than a pair.
  void sort_with_positions() const {
    const auto place_bits = static_cast<int>(std::bit_width(static_cast<uint64_t>(count_)));
    const uint64_t room = std::numeric_limits<uint64_t>::max() >> place_bits;
    const auto [lowest, highest] =
        std::numeric_limits<Key>::max() <= room ? std::pair<Key, Key>() : key_range();
    if (static_cast<uint64_t>(highest - lowest) > room) {
      const Scratch<WordPair> scratch(count_);
      WordPair* pairs = scratch.data();
      for_each_key([pairs](uint64_t key, uint64_t place) { pairs[place] = {place, key}; });
      sort_words(pairs, count_);
      write_results([&](int64_t rank) { return pairs[rank].lo; });
      return;
    }
    const bool fits_in_result = indices_ != nullptr && kept_ == count_;
    const Scratch<uint64_t> scratch(fits_in_result ? 0 : count_);
    uint64_t* words = fits_in_result ? reinterpret_cast<uint64_t*>(indices_) : scratch.data();
    for_each_key([words, place_bits, base = lowest](uint64_t key, uint64_t place) {
      words[place] = ((key - base) << place_bits) | place;
    });
    sort_words(words, count_);
    const uint64_t place_mask = (uint64_t{1} << place_bits) - 1;
    write_results([=](int64_t rank) { return words[rank] & place_mask; });
  }

  template <class PlaceOf>
  void write_results(const PlaceOf& place_of) const {
    parallel_for(kept_, k_sort_grain, [&](int64_t first, int64_t last) {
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
  const Key* input_;
  const int64_t* order_;
  Key* values_;
  int64_t* indices_;
  int64_t length_;
  int64_t count_;
  int64_t kept_;
  bool only_values_;
};

// Sorts short rows as words that have a key above its place.
template <class Word, class Key>
void sort_together_with_places(const SortTask& task, const KeyCodec<Key>& codec) {
  constexpr int k_place_bits = scalar::k_bit_count<Word> / 2;
  const auto* input = reinterpret_cast<const Key*>(task.input.data);
  auto* values = reinterpret_cast<Key*>(task.values);
  const int64_t length = task.length;
  const int64_t kept = task.kept;
  const Scratch<Word> words(task.rows * length);
  codec.for_each_block(
      input, nullptr, 0, task.rows * length, [&](const Key* keys, int64_t start, int64_t count) {
        int64_t place = start % length;
        for (int64_t i = 0; i < count; ++i) {
          words[start + i] = (Word{keys[i]} << k_place_bits) | static_cast<Word>(place);
          place = place + 1 == length ? 0 : place + 1;
        }
      });
  sort_short_runs(sizeof(Word), words.data(), task.rows, static_cast<int>(length));
  for (int64_t row = 0; row < task.rows; ++row) {
    for (int64_t rank = 0; rank < kept; ++rank) {
      const int64_t place = words[(row * length) + rank] & ((Word{1} << k_place_bits) - 1);
      if (values != nullptr) {
        values[(row * kept) + rank] = input[(row * length) + place];
      }
      if (task.indices != nullptr) {
        task.indices[(row * kept) + rank] = place;
      }
    }
  }
}

// Sorts short rows together, if it can.
template <class Key>
bool sort_together(const SortTask& task, const KeyCodec<Key>& codec) {
  if (task.rows < k_runs_at_once || task.length > k_longest_run_of_many || task.order != nullptr) {
    return false;
  }
  const auto* input = reinterpret_cast<const Key*>(task.input.data);
  const int64_t count = task.rows * task.length;
  if (task.only_sorts_values()) {
    if (codec.loses_bits(input, count)) {
      return false;
    }
    auto* values = reinterpret_cast<Key*>(task.values);
    codec.encode(input, values, count);
    sort_short_runs(sizeof(Key), values, task.rows, static_cast<int>(task.length));
    codec.decode(values, values, count);
    return true;
  }
  if constexpr (sizeof(Key) <= sizeof(uint32_t)) {
    if (!selects(task.kept, task.length) || task.length <= k_longest_unselected_row) {
      sort_together_with_places<std::conditional_t<sizeof(Key) == 4, uint64_t, uint32_t>>(task,
                                                                                          codec);
      return true;
    }
  }
  return false;
}

}  // namespace

void execute(const SortTask& task) {
  const int64_t group_rows = rows_to_sort_together(task.count());
  const int64_t grain = ceil_divide(k_sort_grain / 4, group_rows * task.count());
  visit_width(item_size(task.input.dtype), [&]<class Key>(Key) {
    const KeyCodec<Key> codec(task.input.dtype, task.descending);
    parallel_for(ceil_divide(task.rows, group_rows), grain, [&](int64_t first, int64_t last) {
      for (int64_t number = first; number < last; ++number) {
        const SortTask group = task.some_rows(number * group_rows, group_rows);
        if (sort_together(group, codec)) {
          continue;
        }
        for (int64_t row = 0; row < group.rows; ++row) {
          RowSort<Key>(group.some_rows(row, 1), codec).run();
        }
      }
    });
  });
}

}  // namespace weft::impl::cpu
