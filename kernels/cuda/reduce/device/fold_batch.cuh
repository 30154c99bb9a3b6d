// The start of a reduction: the state of the values that a thread has loaded together.
#pragma once

#include "kernels/cuda/reduce/device/fold_narrow.cuh"
#include "kernels/scalar/folds.hpp"

namespace weft::impl::cuda::device {

template <class Fold, bool IsPlain>
struct FormOf {
  using Type = Fold;
};

template <class Fold>
struct FormOf<Fold, true> {
  using Type = typename Fold::Plain;
};

// The fold of a reduction: its plain form, where the values are known to suit that.
template <class Config>
using FoldOf = typename FormOf<typename Config::Fold, Config::k_stays_in_range != 0>::Type;

// The form that a block tries first. If that leaves the range, the block starts again with FoldOf.
template <class Config>
using FirstFoldOf = typename FormOf<FoldOf<Config>, Config::k_tries_plain != 0>::Type;

template <class Fold, int Count, class PlainState>
WEFT_DEVICE_FUNCTION bool all_stayed_in_range(const PlainState* states) {
  bool all = true;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    all &= Fold::stayed_in_range(states[i]);
  }
  return all;
}

template <class Fold>
struct Batch {
  // Where a batch overhangs the data, it has copies of values that are present.
  static constexpr bool k_copies_count = true;
};

template <class T, bool SkipNan, bool Largest>
struct Batch<scalar::Extreme<T, SkipNan, Largest>> {
  static constexpr bool k_copies_count = false;
};

template <class T, bool SkipNan, bool Largest>
struct Batch<scalar::ArgExtreme<T, SkipNan, Largest>> {
  struct Winner {
    T value;
    unsigned number;
  };

  // The first of the best. Comparing 64-bit positions too would make arithmetic the limit.
  template <int Count>
  static WEFT_DEVICE_FUNCTION Winner winner_of(const T* values) {
    if constexpr (sizeof(T) <= 2) {
      // A narrow integer leaves room in its register for its number.
      constexpr int k_flip = Largest ? Count - 1 : 0;
      int best = (values[0] * Count) + k_flip;
#pragma unroll
      for (int i = 1; i < Count; ++i) {
        const int key = (values[i] * Count) + (i ^ k_flip);
        best = Largest ? scalar::larger(best, key) : scalar::smaller(best, key);
      }
      const int low_bits = best & (Count - 1);
      return {static_cast<T>((best - low_bits) / Count), static_cast<unsigned>(low_bits ^ k_flip)};
    } else {
      Winner best{values[0], 0};
#pragma unroll
      for (unsigned i = 1; i < Count; ++i) {
        const bool is_no_better = Largest ? values[i] <= best.value : values[i] >= best.value;
        const bool wins = !is_no_better && !scalar::isnan(SkipNan ? values[i] : best.value);
        best = {wins ? values[i] : best.value, wins ? i : best.number};
      }
      return best;
    }
  }
};

// The state of Count values, in runs of Run that are each in the order of their positions. Both are
// powers of two. position_of(first, i) is that of value i of the run from `first`, or for a copy no
// less than its original's.
template <class Config, class Fold, int Count, int Run, class Locate, class Presence>
WEFT_DEVICE_FUNCTION typename Fold::State lift_loaded(const typename Config::Value* values,
                                                      const Locate& position_of, bool all_present,
                                                      const Presence& is_present) {
  if constexpr (Config::k_fold_casts) {
    return all_present ? lift_narrow<Fold, Count>(values, [](int /*i*/) { return true; })
                       : lift_narrow<Fold, Count>(values, is_present);
  } else if constexpr (requires { typename Batch<Fold>::Winner; }) {
    typename Fold::State state;
#pragma unroll
    for (int first = 0; first < Count; first += Run) {
      const auto [value, number] = Batch<Fold>::template winner_of<Run>(values + first);
      const auto lifted = Fold::lift(value, position_of(first, number));
      state = first == 0 ? lifted : Fold::merge(state, lifted);
    }
    return state;
  } else {
    const int64_t unused_positions[Count] = {};
    if constexpr (Batch<Fold>::k_copies_count) {
      if (!all_present) {
        uint64_t present = 0;
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          present |= static_cast<uint64_t>(is_present(i)) << i;
        }
        return scalar::lift_batch<Fold, Count>(values, unused_positions, present);
      }
    }
    return scalar::lift_batch<Fold, Count>(values, unused_positions, scalar::k_all_present);
  }
}

}  // namespace weft::impl::cuda::device
