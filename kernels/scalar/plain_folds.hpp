// Folds, as folds.hpp defines them, in the plain arithmetic of their type, and lifting batches of
// values. These folds are right for integers, and for floats whose partial results stay in range.
#pragma once

#include "kernels/scalar/compare.hpp"

namespace weft::impl::scalar {

struct FoldTotals {
  int64_t count;      // of values behind each result, NaNs included
  double correction;  // taken from the count in a variance's divisor
};

inline constexpr uint64_t k_all_present = ~uint64_t{0};

// As if computed in double. A divisor that T holds gives the same bits in T, and sooner.
template <class T>
WEFT_HOST_DEVICE T divided_by(T x, double divisor) {
  const auto narrow = static_cast<T>(divisor);
  return narrow == divisor ? x / narrow : static_cast<T>(x / divisor);
}

WEFT_HOST_DEVICE bool is_present(uint64_t present, int i) {
  return ((present >> i) & 1U) != 0;
}

// Lifts each of Count values that is present, and merges the states as a tree.
template <class Fold, int Count, class T>
WEFT_HOST_DEVICE typename Fold::State lift_each(const T* values, const int64_t* positions,
                                                uint64_t present) {
  if constexpr (Count == 1) {
    return is_present(present, 0) ? Fold::lift(values[0], positions[0]) : Fold::identity();
  } else {
    constexpr int k_half = Count / 2;
    return Fold::merge(
        lift_each<Fold, k_half>(values, positions, present),
        lift_each<Fold, Count - k_half>(values + k_half, positions + k_half, present >> k_half));
  }
}

// The state of Count values. Value i counts if bit i of `present` is set.
template <class Fold, int Count, class T>
WEFT_HOST_DEVICE typename Fold::State lift_batch(const T* values, const int64_t* positions,
                                                 uint64_t present) {
  if constexpr (Count > 1 && requires { Fold::template lift_all<Count>(values, present); }) {
    return Fold::template lift_all<Count>(values, present);
  } else {
    return lift_each<Fold, Count>(values, positions, present);
  }
}

// What folds share whose state is one value.
template <class T>
struct ValueFold {
  using State = T;
  using Result = T;
  static WEFT_HOST_DEVICE T finish(T state, FoldTotals /*totals*/) { return state; }
};

template <class T, bool SkipNan>
struct PlainSum : ValueFold<T> {
  static WEFT_HOST_DEVICE T identity() { return 0; }
  static WEFT_HOST_DEVICE T lift(T x, int64_t /*position*/) {
    return SkipNan && isnan(x) ? identity() : x;
  }
  static WEFT_HOST_DEVICE T merge(T a, T b) { return add(a, b); }
};

template <class T, bool SkipNan>
struct PlainProd : ValueFold<T> {
  static WEFT_HOST_DEVICE T identity() { return 1; }
  static WEFT_HOST_DEVICE T lift(T x, int64_t /*position*/) {
    return SkipNan && isnan(x) ? identity() : x;
  }
  static WEFT_HOST_DEVICE T merge(T a, T b) { return multiply(a, b); }
};

template <class T>
struct PlainMean : PlainSum<T, false> {
  static WEFT_HOST_DEVICE T finish(T sum, FoldTotals totals) {
    return divided_by(sum, static_cast<double>(totals.count));
  }
};

// Makes a fold for a mean leave out NaNs.
template <class Average>
struct MeanOfNumbers {
  using Result = typename Average::Result;
  struct State {
    typename Average::State sum;
    int64_t count;
  };

  static WEFT_HOST_DEVICE State identity() { return {Average::identity(), 0}; }
  static WEFT_HOST_DEVICE State lift(Result x, int64_t position) {
    return {Average::lift(isnan(x) ? 0 : x, position), isnan(x) ? 0 : 1};
  }

  template <int Count>
  static WEFT_HOST_DEVICE State lift_all(const Result* values, uint64_t present) {
    // NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array
    const int64_t unused_positions[Count] = {};
    Result terms[Count];
    // NOLINTEND(modernize-avoid-c-arrays)
    int count = 0;
    for (int i = 0; i < Count; ++i) {
      const bool counts = is_present(present, i) && !isnan(values[i]);
      terms[i] = counts ? values[i] : 0;
      count += counts ? 1 : 0;
    }
    return {lift_batch<Average, Count>(terms, unused_positions, k_all_present), count};
  }

  static WEFT_HOST_DEVICE State merge(State a, State b) {
    return {Average::merge(a.sum, b.sum), a.count + b.count};
  }
  static WEFT_HOST_DEVICE Result finish(State state, FoldTotals /*totals*/) {
    return Average::finish(state.sum, {state.count, 0});
  }
};

// The mean is kept as an offset from a number near the values, the pivot, so that a large mean
// takes no bits from the deviations.
template <class T>
struct Moments {
  T count;
  T pivot;
  T offset;
  T squares;  // of deviations from the mean, summed
};

// Field by field, which compilers can vectorise.
template <class T>
WEFT_HOST_DEVICE Moments<T> either(bool first, Moments<T> a, Moments<T> b) {
  return {first ? a.count : b.count, first ? a.pivot : b.pivot, first ? a.offset : b.offset,
          first ? a.squares : b.squares};
}

// Chan's pairwise update.
template <class T, bool SkipNan, bool Root>
struct PlainSpread {
  using State = Moments<T>;
  using Result = T;

  static WEFT_HOST_DEVICE bool counts(T x) { return !SkipNan || !isnan(x); }
  static WEFT_HOST_DEVICE State identity() { return {0, 0, 0, 0}; }
  static WEFT_HOST_DEVICE State lift(T x, int64_t /*position*/) {
    return counts(x) ? State{1, x, 0, isfinite(x) ? T(0) : quiet_nan<T>()} : identity();
  }

  template <int Count>
  static WEFT_HOST_DEVICE State lift_all(const T* values, uint64_t present) {
    T pivot = 0;
    for (int i = 0; i < Count; ++i) {
      pivot = is_present(present, i) && counts(values[i]) ? values[i] : pivot;
    }
    return lift_about<Count>(pivot, 1, values, present);
  }

  // Two passes over values already at hand need one division, where merging needs one a value. The
  // deviations are multiplied by `scale`.
  template <int Count>
  static WEFT_HOST_DEVICE State lift_about(T pivot, T scale, const T* values, uint64_t present) {
    const auto has = [&](int i) { return is_present(present, i) && counts(values[i]); };
    const auto from_pivot = [&](int i) { return (values[i] * scale) - (pivot * scale); };
    State state{0, pivot, 0, 0};
    for (int i = 0; i < Count; ++i) {
      state.count += has(i) ? T(1) : T(0);
      state.offset += has(i) ? from_pivot(i) : T(0);
    }
    state.offset /= state.count > 0 ? state.count : T(1);
    for (int i = 0; i < Count; ++i) {
      state.squares += has(i) ? square(from_pivot(i) - state.offset) : T(0);
    }
    return state;
  }

  static WEFT_HOST_DEVICE State merge(State a, State b) {
    if (a.count == 0 || b.count == 0) {
      return either(a.count == 0, b, a);
    }
    const T count = a.count + b.count;
    const T gap = (b.pivot - a.pivot) + (b.offset - a.offset);
    const T shift = gap * (b.count / count);
    return {count, a.pivot, a.offset + shift, a.squares + b.squares + (gap * shift * a.count)};
  }

  static WEFT_HOST_DEVICE T finish(State state, FoldTotals totals) {
    const double count = SkipNan ? state.count : static_cast<double>(totals.count);
    const double divisor = count - totals.correction;
    if (SkipNan && divisor <= 0) {
      return quiet_nan<T>();
    }
    const T variance = divided_by(state.squares, divisor > 0 ? divisor : 0.0);
    return Root ? sqrt(variance) : variance;
  }
};

}  // namespace weft::impl::scalar
