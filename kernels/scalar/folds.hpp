// The folds behind reductions. A fold of values of type T has:
//
//   State, Result
//   identity()                the state of no values
//   lift(value, position)     the state of one value
//   merge(a, b)               the state of both sets; callers may group and order merges freely
//   finish(state, totals)     the result
#pragma once

#include "kernels/scalar/compare.hpp"

namespace weft::impl::scalar {

struct FoldTotals {
  int64_t count;      // of values behind each result, NaNs included
  double correction;  // taken from the count in a variance's divisor
};

// What folds share whose state is one value.
template <class T>
struct ValueFold {
  using State = T;
  using Result = T;
  static WEFT_HOST_DEVICE T finish(T state, FoldTotals /*totals*/) { return state; }
};

template <class T, bool SkipNan>
struct Sum : ValueFold<T> {
  static WEFT_HOST_DEVICE T identity() { return 0; }
  static WEFT_HOST_DEVICE T lift(T x, int64_t /*position*/) {
    return SkipNan && isnan(x) ? identity() : x;
  }
  static WEFT_HOST_DEVICE T merge(T a, T b) { return add(a, b); }
};

template <class T, bool SkipNan>
struct Prod : ValueFold<T> {
  static WEFT_HOST_DEVICE T identity() { return 1; }
  static WEFT_HOST_DEVICE T lift(T x, int64_t /*position*/) {
    return SkipNan && isnan(x) ? identity() : x;
  }
  static WEFT_HOST_DEVICE T merge(T a, T b) { return multiply(a, b); }
};

template <class T, bool SkipNan, bool Largest>
struct Extreme : ValueFold<T> {
  static WEFT_HOST_DEVICE T identity() {
    if constexpr (SkipNan) {
      return quiet_nan<T>();
    } else {
      return Largest ? lowest<T>() : highest<T>();
    }
  }
  static WEFT_HOST_DEVICE T lift(T x, int64_t /*position*/) { return x; }
  static WEFT_HOST_DEVICE T merge(T a, T b) {
    if constexpr (Largest) {
      return SkipNan ? fmax(a, b) : maximum(a, b);
    } else {
      return SkipNan ? fmin(a, b) : minimum(a, b);
    }
  }
};

template <class T, bool SkipNan>
using Min = Extreme<T, SkipNan, false>;
template <class T, bool SkipNan>
using Max = Extreme<T, SkipNan, true>;

template <class T, bool SkipNan, bool Largest>
struct ArgExtreme {
  struct State {
    T value;
    int64_t position;
  };
  using Result = int64_t;
  // Later than every position, so that it loses every tie.
  static constexpr int64_t k_nowhere = 0x7fffffffffffffff;

  static WEFT_HOST_DEVICE State identity() {
    return {Extreme<T, false, Largest>::identity(), k_nowhere};
  }
  static WEFT_HOST_DEVICE State lift(T x, int64_t position) {
    return SkipNan && isnan(x) ? identity() : State{x, position};
  }
  static WEFT_HOST_DEVICE bool beats(T a, T b) {
    return (Largest ? a > b : a < b) || (!SkipNan && isnan(a) && !isnan(b));
  }
  static WEFT_HOST_DEVICE State merge(State a, State b) {
    const bool take_b =
        b.position < a.position ? !beats(a.value, b.value) : beats(b.value, a.value);
    return {take_b ? b.value : a.value, take_b ? b.position : a.position};
  }
  static WEFT_HOST_DEVICE int64_t finish(State state, FoldTotals /*totals*/) {
    return state.position == k_nowhere ? -1 : state.position;
  }
};

template <class T, bool SkipNan>
using ArgMin = ArgExtreme<T, SkipNan, false>;
template <class T, bool SkipNan>
using ArgMax = ArgExtreme<T, SkipNan, true>;

template <class T, bool SkipNan>
struct Mean : Sum<T, false> {
  static WEFT_HOST_DEVICE T finish(T sum, FoldTotals totals) {
    return static_cast<T>(sum / static_cast<double>(totals.count));
  }
};

template <class T>
struct Mean<T, true> {
  struct State {
    T sum;
    int64_t count;
  };
  using Result = T;

  static WEFT_HOST_DEVICE State identity() { return {0, 0}; }
  static WEFT_HOST_DEVICE State lift(T x, int64_t /*position*/) {
    return isnan(x) ? identity() : State{x, 1};
  }
  static WEFT_HOST_DEVICE State merge(State a, State b) {
    return {a.sum + b.sum, a.count + b.count};
  }
  static WEFT_HOST_DEVICE T finish(State state, FoldTotals /*totals*/) {
    return Mean<T, false>::finish(state.sum, {state.count, 0});
  }
};

// Chan's pairwise update. The mean is kept as an offset from one of the values, the pivot, so that
// a large mean takes no bits from the deviations.
template <class T, bool SkipNan, bool Root>
struct Spread {
  struct State {
    T count;
    T pivot;
    T offset;
    T squares;  // of deviations from the mean, summed
  };
  using Result = T;

  static WEFT_HOST_DEVICE bool counts(T x) { return !SkipNan || !isnan(x); }
  static WEFT_HOST_DEVICE State identity() { return {0, 0, 0, 0}; }
  static WEFT_HOST_DEVICE State lift(T x, int64_t /*position*/) {
    return counts(x) ? State{1, x, 0, isfinite(x) ? T(0) : quiet_nan<T>()} : identity();
  }

  // Two passes over values already at hand need one division, where merging needs one a value.
  template <int Count>
  static WEFT_HOST_DEVICE State lift_all(const T* values, uint64_t present) {
    const auto has = [&](int i) { return ((present >> i) & 1U) != 0 && counts(values[i]); };
    State state = identity();
    for (int i = 0; i < Count; ++i) {
      state.pivot = has(i) ? values[i] : state.pivot;
      state.count += has(i) ? T(1) : T(0);
    }
    for (int i = 0; i < Count; ++i) {
      state.offset += has(i) ? values[i] - state.pivot : T(0);
    }
    state.offset /= state.count > 0 ? state.count : T(1);
    for (int i = 0; i < Count; ++i) {
      state.squares += has(i) ? square(values[i] - state.pivot - state.offset) : T(0);
    }
    return state;
  }

  static WEFT_HOST_DEVICE State merge(State a, State b) {
    if (a.count == 0 || b.count == 0) {
      return a.count == 0 ? b : a;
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
    const auto variance = static_cast<T>(state.squares / (divisor > 0 ? divisor : 0.0));
    return Root ? sqrt(variance) : variance;
  }
};

template <class T, bool SkipNan>
using Var = Spread<T, SkipNan, false>;
template <class T, bool SkipNan>
using Std = Spread<T, SkipNan, true>;

inline constexpr uint64_t k_all_present = ~uint64_t{0};

// The state of Count values, merged as a tree. Value i counts if bit i of `present` is set.
template <class Fold, int Count, class T>
WEFT_HOST_DEVICE typename Fold::State lift_batch(const T* values, const int64_t* positions,
                                                 uint64_t present) {
  if constexpr (Count == 1) {
    return (present & 1U) != 0 ? Fold::lift(values[0], positions[0]) : Fold::identity();
  } else if constexpr (requires { Fold::template lift_all<Count>(values, present); }) {
    return Fold::template lift_all<Count>(values, present);
  } else {
    constexpr int k_half = Count / 2;
    return Fold::merge(
        lift_batch<Fold, k_half>(values, positions, present),
        lift_batch<Fold, Count - k_half>(values + k_half, positions + k_half, present >> k_half));
  }
}

}  // namespace weft::impl::scalar
