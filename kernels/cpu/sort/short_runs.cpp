#include "kernels/cpu/sort/short_runs.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sort/short_runs.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A word's rank is the number of words below it: many comparisons, but in vectors and with no
// branch. Equal words get one rank, which leaves gaps after it. The running maximum fills them.
template <class Word>
void count_ranks(Word* words, int count) {
  const hn::CappedTag<Word, k_longest_single_run / 2> tag;
  const auto lanes = static_cast<int>(hn::Lanes(tag));
  std::array<Word, k_longest_single_run> own{};
  std::array<Word, k_longest_single_run> ranks;  // NOLINT(*-member-init): written before it is read
  std::copy_n(words, count, own.begin());
  const auto one = hn::Set(tag, 1);
  for (int first = 0; first < count; first += 2 * lanes) {
    const auto left = hn::LoadU(tag, &own[first]);
    const auto right = hn::LoadU(tag, &own[first + lanes]);
    auto left_ranks = hn::Zero(tag);
    auto right_ranks = hn::Zero(tag);
    for (int other = 0; other < count; ++other) {
      const auto word = hn::Set(tag, words[other]);
      left_ranks = hn::Add(left_ranks, hn::IfThenElseZero(hn::Lt(word, left), one));
      right_ranks = hn::Add(right_ranks, hn::IfThenElseZero(hn::Lt(word, right), one));
    }
    hn::StoreU(left_ranks, tag, &ranks[first]);
    hn::StoreU(right_ranks, tag, &ranks[first + lanes]);
  }
  std::fill_n(words, count, 0);
  for (int i = 0; i < count; ++i) {
    words[ranks[i]] = own[i];
  }
  Word highest = 0;
  for (int i = 0; i < count; ++i) {
    highest = std::max(highest, words[i]);
    words[i] = highest;
  }
}

template <class Word>
using Column = std::array<Word, k_runs_at_once>;

// Batcher's merge exchange, a network for any length, with each run in a lane of its own.
template <class Word>
void merge_exchange(Column<Word>* columns, unsigned length) {
  const hn::CappedTag<Word, k_runs_at_once> tag;
  const unsigned half = std::bit_ceil(length) / 2;
  for (unsigned bit = half; bit > 0; bit /= 2) {
    unsigned distance = bit;
    unsigned first = 0;
    for (unsigned reach = half; reach >= bit; reach /= 2) {
      // Every place that agrees with `first` in `bit`.
      for (unsigned i = first; i + distance < length; i += 1 + (((i + 1) ^ first) & bit)) {
        for (size_t lane = 0; lane < k_runs_at_once; lane += hn::Lanes(tag)) {
          const auto a = hn::LoadU(tag, &columns[i][lane]);
          const auto b = hn::LoadU(tag, &columns[i + distance][lane]);
          hn::StoreU(hn::Min(a, b), tag, &columns[i][lane]);
          hn::StoreU(hn::Max(a, b), tag, &columns[i + distance][lane]);
        }
      }
      distance = reach - bit;
      first = bit;
    }
  }
}

template <class Word>
void sort_side_by_side(Word* words, int64_t runs, int length) {
  alignas(64) std::array<Column<Word>, k_longest_run_of_many> columns{};
  for (int64_t first = 0; first < runs; first += k_runs_at_once) {
    const int64_t lanes = std::min<int64_t>(k_runs_at_once, runs - first);
    Word* group = words + (first * length);
    for (int64_t lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < length; ++i) {
        columns[i][lane] = group[(lane * length) + i];
      }
    }
    merge_exchange(columns.data(), length);
    for (int64_t lane = 0; lane < lanes; ++lane) {
      for (int i = 0; i < length; ++i) {
        group[(lane * length) + i] = columns[i][lane];
      }
    }
  }
}

}  // namespace

void sort_runs_of_target(int width, void* words, int64_t runs, int length) {
  visit_width(width, [&]<class Word>(Word) {
    auto* typed = static_cast<Word*>(words);
    if (runs == 1 && length <= k_longest_single_run) {
      count_ranks(typed, length);
    } else {
      sort_side_by_side(typed, runs, length);
    }
  });
}

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(sort_runs_of_target);

void sort_short_runs(int width, void* words, int64_t runs, int length) {
  HWY_DYNAMIC_DISPATCH(sort_runs_of_target)(width, words, runs, length);
}

}  // namespace weft::impl::cpu
#endif
