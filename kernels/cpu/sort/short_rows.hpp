// Sorting many short rows at once, each in a vector lane.
#pragma once

#include <bit>

#include "kernels/common/tasks/sort.hpp"
#include "kernels/cpu/sort/keys.hpp"
#include "kernels/cpu/sort/short_runs.hpp"
#include "kernels/cpu/sort/tuning.hpp"
#include "kernels/cpu/sort/workspace.hpp"

namespace weft::impl::cpu {

// Does nothing, and returns false, if the keys would not give all the values back.
template <class Key>
bool sort_values_together(const SortTask& task, const KeyCodec<Key>& codec) {
  const auto* input = reinterpret_cast<const Key*>(task.input.data);
  const int64_t count = task.rows * task.length;
  if (codec.loses_bits(input, count)) {
    return false;
  }
  auto* values = reinterpret_cast<Key*>(task.values);
  codec.encode(input, values, count);
  sort_short_runs(sizeof(Key), values, task.rows, static_cast<int>(task.length));
  codec.decode(values, values, count);
  return true;
}

// Sorts words that have a key above its place in the row. A 64-bit key may have to leave out its
// lowest bits, which then order the few words that tie without them.
template <class Key>
class PlacedKeys {
 public:
  static int64_t nbytes_for(int64_t elements) { return elements * (sizeof(Word) + sizeof(Key)); }

  PlacedKeys(const SortTask& task, const KeyCodec<Key>& codec, Workspace& workspace)
      : task_(task),
        length_(task.length),
        words_(reinterpret_cast<Word*>(
            workspace.room_for<std::byte>(nbytes_for(task.rows * length_)))),
        keys_(reinterpret_cast<Key*>(words_ + (task.rows * length_))) {
    codec.encode(reinterpret_cast<const Key*>(task.input.data), keys_, task.rows * length_);
  }

  void sort() const {
    const int dropped_bits = make_words();
    sort_short_runs(sizeof(Word), words_, task_.rows, static_cast<int>(length_));
    for (int64_t row = 0; row < task_.rows; ++row) {
      if (dropped_bits > 0) {
        order_ties(&words_[row * length_], &keys_[row * length_]);
      }
      write_results(row);
    }
  }

 private:
  using Word = std::conditional_t<sizeof(Key) <= 2, uint32_t, uint64_t>;
  static constexpr int k_place_bits =
      std::bit_width(unsigned{sort_tuning::k_longest_run_of_many} - 1);
  static constexpr Word k_place_mask = (Word{1} << k_place_bits) - 1;

  // Returns how many bits the keys leave out.
  [[nodiscard]] int make_words() const {
    const Key* keys = keys_;
    Word* words = words_;
    const int64_t length = length_;
    const int64_t count = task_.rows * length;
    Key lowest = 0;
    int dropped_bits = 0;
    if constexpr (sizeof(Key) == sizeof(Word)) {
      Key highest = lowest = keys[0];
      for (int64_t i = 0; i < count; ++i) {
        lowest = std::min(lowest, keys[i]);
        highest = std::max(highest, keys[i]);
      }
      dropped_bits = std::max(k_place_bits - std::countl_zero(highest - lowest), 0);
    }
    for (int64_t i = 0, place = 0; i < count; ++i) {
      words[i] =
          ((Word{keys[i]} - lowest) >> dropped_bits << k_place_bits) | static_cast<Word>(place);
      place = place + 1 == length ? 0 : place + 1;
    }
    return dropped_bits;
  }

  void order_ties(Word* words, const Key* keys) const {
    const auto ties = [](Word a, Word b) { return (a ^ b) <= k_place_mask; };
    const auto whole_key = [keys](Word word) { return std::pair(keys[word & k_place_mask], word); };
    Word* end = words + length_;
    for (Word* first = words; (first = std::adjacent_find(first, end, ties)) != end;) {
      Word* last = std::find_if_not(first, end, [&](Word word) { return ties(word, *first); });
      if (!std::ranges::is_sorted(first, last, {}, whole_key)) {
        std::ranges::sort(first, last, {}, whole_key);
      }
      first = last;
    }
  }

  void write_results(int64_t row) const {
    const Key* input = reinterpret_cast<const Key*>(task_.input.data) + (row * length_);
    const Word* words = &words_[row * length_];
    auto* values = reinterpret_cast<Key*>(task_.values);
    int64_t* indices = task_.indices;
    const int64_t kept = task_.kept;
    for (int64_t rank = 0; rank < kept; ++rank) {
      const int64_t place = words[rank] & k_place_mask;
      if (values != nullptr) {
        values[(row * kept) + rank] = input[place];
      }
      if (indices != nullptr) {
        indices[(row * kept) + rank] = place;
      }
    }
  }

  const SortTask& task_;
  int64_t length_;
  Word* words_;
  Key* keys_;
};

}  // namespace weft::impl::cpu
