#include "kernels/cpu/sort/sort_words.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/cpu/parallel.hpp"
#include "kernels/cpu/sort/short_runs.hpp"

namespace weft::impl::cpu {
namespace {

constexpr int64_t k_least_to_split = int64_t{1} << 17U;

// Calls body(0) and body(1), perhaps at the same time.
template <class Body>
void on_both_sides(const Body& body) {
  parallel_for(2, 1, [&](int64_t first, int64_t last) {
    for (int64_t side = first; side < last; ++side) {
      body(side);
    }
  });
}

template <class Word>
Word estimate_median(const Word* words, int64_t count) {
  constexpr int k_samples = 1023;
  std::array<Word, k_samples> samples{};
  for (int sample = 0; sample < k_samples; ++sample) {
    samples[sample] = words[count / k_samples * sample];
  }
  std::nth_element(samples.begin(), samples.begin() + (k_samples / 2), samples.end());
  return samples[k_samples / 2];
}

// Moves the words below `pivot` to the front and counts them, on up to 2^levels threads.
template <class Word>
int64_t partition(Word* words, int64_t count, Word pivot, int levels) {
  if (levels == 0 || count < k_least_to_split) {
    int64_t below = 0;
    // It swaps every word, so as to have no branch to mispredict.
    for (int64_t i = 0; i < count; ++i) {
      const Word word = words[i];
      words[i] = words[below];
      words[below] = word;
      below += word < pivot ? 1 : 0;
    }
    return below;
  }
  const std::array<int64_t, 3> bounds{0, count / 2, count};
  std::array<int64_t, 2> below{};
  on_both_sides([&](int64_t side) {
    below[side] =
        partition(words + bounds[side], bounds[side + 1] - bounds[side], pivot, levels - 1);
  });
  const int64_t misplaced = std::min(bounds[1] - below[0], below[1]);
  Word* high = words + below[0];
  Word* low = words + bounds[1] + below[1] - misplaced;
  parallel_for(misplaced, k_least_to_split, [&](int64_t first, int64_t last) {
    std::swap_ranges(high + first, high + last, low + first);
  });
  return below[0] + below[1];
}

template <class Word>
void split_and_sort(Word* words, int64_t count, int levels) {
  if (levels == 0 || count < k_least_to_split) {
    thread_local const hwy::Sorter sorter;
    sorter(words, count, hwy::SortAscending());
    return;
  }
  const int64_t below = partition(words, count, estimate_median(words, count), levels);
  const std::array<int64_t, 3> bounds{0, below, count};
  on_both_sides([&](int64_t side) {
    split_and_sort(words + bounds[side], bounds[side + 1] - bounds[side], levels - 1);
  });
}

template <class Word>
void quicksort(Word* words, int64_t count) {
  if (count <= k_longest_single_run) {
    if constexpr (std::is_integral_v<Word>) {
      sort_short_runs(sizeof(Word), words, 1, static_cast<int>(count));
    } else {
      std::sort(words, words + count);
    }
    return;
  }
  const auto threads = static_cast<unsigned>(count < k_least_to_split ? 1 : thread_count());
  split_and_sort(words, count, static_cast<int>(std::bit_width(threads - 1)));
}

}  // namespace

void sort_words(uint8_t* words, int64_t count) {
  constexpr int k_values = 256;
  if (count <= k_longest_single_run) {
    sort_short_runs(1, words, 1, static_cast<int>(count));
    return;
  }
  std::array<int64_t, k_values> counts{};
  for (int64_t i = 0; i < count; ++i) {
    ++counts[words[i]];
  }
  for (int value = 0; value < k_values; ++value) {
    words = std::fill_n(words, counts[value], static_cast<uint8_t>(value));
  }
}

void sort_words(uint16_t* words, int64_t count) {
  quicksort(words, count);
}

void sort_words(uint32_t* words, int64_t count) {
  quicksort(words, count);
}

void sort_words(uint64_t* words, int64_t count) {
  quicksort(words, count);
}

void sort_words(WordPair* words, int64_t count) {
  quicksort(words, count);
}

}  // namespace weft::impl::cpu
