#include "kernels/cpu/sort/short_runs.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/cpu/engine/highway_targets.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/sort/tuning.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/sort/short_runs.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

using namespace sort_tuning;

namespace hn = hwy::HWY_NAMESPACE;

// A word's rank is the number of words below it: many comparisons, but in vectors and with no
// branch. Equal words get one rank, which leaves gaps after it. The running maximum fills them.
template <class Word>
void rank_sort(Word* words, int count) {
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

// Each run has a lane of its own.
template <class Word>
using Runs = hn::CappedTag<Word, k_runs_at_once>;

// The columns, of one vector each, are sorted by a bitonic network. Each merge starts by comparing
// mirror images, so every exchange moves the larger word up, and padding stays where it is.
enum class Start : uint8_t { mirrored, halved };

// Several stages of merging blocks of `size` columns, on words that stay in registers.
template <int Stages, Start How, class Word>
void run_stages(Word* columns, size_t length, size_t size) {
  const Runs<Word> tag;
  constexpr size_t k_lanes = hn::MaxLanes(tag);
  constexpr int k_held = 1 << Stages;
  const size_t step = size / k_held * k_lanes;
  for (Word* block = columns; block < columns + (length * k_lanes); block += size * k_lanes) {
    for (size_t offset = 0; offset < step; offset += k_lanes) {
      const auto address = [&](int i) {
        const bool is_mirrored = How == Start::mirrored && i >= k_held / 2;
        return block + (i * step) + (is_mirrored ? step - k_lanes - offset : offset);
      };
      hn::Vec<Runs<Word>> held[k_held];
#pragma GCC unroll 8
      for (int i = 0; i < k_held; ++i) {
        held[i] = hn::Load(tag, address(i));
      }
#pragma GCC unroll 3
      for (int stage = 0; stage < Stages; ++stage) {
        const int flipped =
            How == Start::mirrored && stage == 0 ? k_held - 1 : k_held >> (stage + 1);
#pragma GCC unroll 8
        for (int i = 0; i < k_held; ++i) {
          if (const int other = i ^ flipped; i < other) {
            const auto lower = hn::Min(held[i], held[other]);
            held[other] = hn::Max(held[i], held[other]);
            held[i] = lower;
          }
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < k_held; ++i) {
        hn::Store(held[i], tag, address(i));
      }
    }
  }
}

// The highest word pads the columns to a power of two.
template <class Word>
void sort_columns(Word* columns, size_t length) {
  constexpr std::array k_starts{run_stages<1, Start::mirrored, Word>,
                                run_stages<2, Start::mirrored, Word>,
                                run_stages<3, Start::mirrored, Word>};
  for (size_t size = 2, stages = 1; size / 2 < length; size *= 2, ++stages) {
    const size_t first_stages = ((stages - 1) % 3) + 1;
    k_starts[first_stages - 1](columns, length, size);
    for (size_t part = size >> first_stages; part > 1; part /= 8) {
      run_stages<3, Start::halved>(columns, length, part);
    }
  }
}

template <class Word>
void sort_side_by_side(Word* words, int64_t runs, int length) {
  constexpr int64_t k_lanes = hn::MaxLanes(Runs<Word>());
  alignas(64) std::array<Word, k_longest_run_of_many * k_lanes> columns;  // NOLINT(*-member-init)
  std::fill_n(columns.begin(), std::bit_ceil(static_cast<size_t>(length)) * k_lanes,
              hwy::LimitsMax<Word>());
  auto* transposed = reinterpret_cast<std::byte*>(columns.data());
  for (int64_t first = 0; first < runs; first += k_lanes) {
    const Tile tile{std::min(k_lanes, runs - first), length};
    auto* group = reinterpret_cast<std::byte*>(words + (first * length));
    copy_tile(transposed, {0, 1, k_lanes}, group, Placement::dense(tile), tile, sizeof(Word));
    sort_columns(columns.data(), length);
    copy_tile(group, Placement::dense(tile), transposed, {0, 1, k_lanes}, tile, sizeof(Word));
  }
}

}  // namespace

void sort_runs_of_target(int width, void* words, int64_t runs, int length) {
  visit_integer_width(width, [&]<class Word>(Word) {
    auto* typed = static_cast<Word*>(words);
    if (runs == 1 && length <= k_longest_single_run) {
      rank_sort(typed, length);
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
