#include "kernels/cpu/sort/sort_words.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "kernels/cpu/engine/parallel.hpp"
#include "kernels/cpu/engine/pool.hpp"
#include "kernels/cpu/sort/avx2_sort.hpp"
#include "kernels/cpu/sort/short_runs.hpp"
#include "kernels/cpu/sort/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace sort_tuning;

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
  std::array<Word, k_pivot_samples> samples{};
  for (int sample = 0; sample < k_pivot_samples; ++sample) {
    samples[sample] = words[count / k_pivot_samples * sample];
  }
  std::nth_element(samples.begin(), samples.begin() + (k_pivot_samples / 2), samples.end());
  return samples[k_pivot_samples / 2];
}

// Moves the words below `pivot` to the front and counts them, on up to 2^levels threads.
template <class Word>
int64_t partition(Word* words, int64_t count, Word pivot, int levels) {
  if (levels == 0 || count < k_least_to_split) {
    int64_t below = 0;
    // Lomuto's partition. It swaps every word, so as to have no branch to mispredict.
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
void sort_on_this_thread(Word* words, int64_t count) {
  if constexpr (std::is_same_v<Word, uint32_t>) {
    if (try_avx2_sort(words, count)) {
      return;
    }
  }
  thread_local const hwy::Sorter sorter;
  sorter(words, count, hwy::SortAscending());
}

template <class Word>
void split_and_sort(Word* words, int64_t count, int levels) {
  if (levels == 0 || count < k_least_to_split) {
    sort_on_this_thread(words, count);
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
  // Both tests end at once on other data.
  if (std::is_sorted(words, words + count)) {
    return;
  }
  if (std::is_sorted(std::reverse_iterator(words + count), std::reverse_iterator(words))) {
    std::reverse(words, words + count);
    return;
  }
  const auto threads = static_cast<unsigned>(count < k_least_to_split ? 1 : thread_count());
  split_and_sort(words, count, static_cast<int>(std::bit_width(threads - 1)));
}

template <class Word>
constexpr int64_t k_values = int64_t{1} << (8 * sizeof(Word));

template <class Word>
void counting_sort(Word* words, int64_t count) {
  const int64_t least_part =
      std::max(k_least_to_split, k_least_part_words_per_counter * k_values<Word>);
  const int64_t parts = std::clamp<int64_t>(count / least_part, 1, thread_count());
  const Scratch<int64_t> counts(parts * k_values<Word>);
  parallel_for(parts, 1, [&](int64_t first, int64_t last) {
    for (int64_t part = first; part < last; ++part) {
      int64_t* own = &counts[part * k_values<Word>];
      std::fill_n(own, k_values<Word>, 0);
      std::for_each(words + (count * part / parts), words + (count * (part + 1) / parts),
                    [own](Word word) { ++own[word]; });
    }
  });
  int64_t* ends = counts.data();
  for (int64_t part = 1; part < parts; ++part) {
    std::transform(ends, ends + k_values<Word>, &counts[part * k_values<Word>], ends,
                   std::plus<>());
  }
  std::partial_sum(ends, ends + k_values<Word>, ends);
  parallel_for(count, least_part, [&](int64_t first, int64_t last) {
    for (auto value = std::upper_bound(ends, ends + k_values<Word>, first) - ends; first < last;
         ++value) {
      const int64_t end = std::min(ends[value], last);
      std::fill(words + first, words + end, static_cast<Word>(value));
      first = end;
    }
  });
}

// Highway 1.0 takes ten times as long over 16-bit words as over 32-bit ones.
void sort_widened(uint16_t* words, int64_t count) {
  const Scratch<uint32_t> wide(count);
  std::copy_n(words, count, wide.data());
  quicksort(wide.data(), count);
  std::copy_n(wide.data(), count, words);
}

// `quickly` takes scratch memory before it moves a word. The words are in a result already, so if
// there is none, it is too late to fail.
template <class Word>
void sort_narrow(Word* words, int64_t count, void (*quickly)(Word*, int64_t)) {
  if (count <= k_longest_single_run) {
    sort_short_runs(sizeof(Word), words, 1, static_cast<int>(count));
    return;
  }
  try {
    quickly(words, count);
  } catch (const std::exception&) {
    std::sort(words, words + count);
  }
}

}  // namespace

void sort_words(uint8_t* words, int64_t count) {
  sort_narrow(words, count, counting_sort<uint8_t>);
}

void sort_words(uint16_t* words, int64_t count) {
  sort_narrow(words, count,
              count >= k_least_words_per_counter * k_values<uint16_t> ? counting_sort<uint16_t>
                                                                      : sort_widened);
}

void sort_words(uint32_t* words, int64_t count) {
  quicksort(words, count);
}

void sort_words(uint64_t* words, int64_t count) {
  quicksort(words, count);
}

void sort_words(WordPair* words, int64_t count) {
  // Without vectors, Highway aborts on pairs.
  static const bool has_vectors = (hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128)) != 0;
  if (has_vectors) {
    quicksort(words, count);
  } else {
    std::sort(words, words + count);
  }
}

}  // namespace weft::impl::cpu
