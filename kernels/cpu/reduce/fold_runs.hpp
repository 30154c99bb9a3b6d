// Folding one run of values into a state, for each kind of fold.

// Highway's include guard, which lets the file be compiled once for each instruction set.
#if defined(WEFT_FOLD_RUNS) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FOLD_RUNS
#undef WEFT_FOLD_RUNS
#else
#define WEFT_FOLD_RUNS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>

#include "kernels/cpu/engine/cache_lines.hpp"
#include "kernels/cpu/engine/fold_dispatch.hpp"
#include "kernels/cpu/engine/tiles.hpp"
#include "kernels/cpu/reduce/tuning.hpp"
#include "kernels/scalar/folds.hpp"

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Independent accumulators, which the compiler puts in the lanes of vectors.
template <class T>
constexpr int k_lanes = reduce_tuning::k_accumulator_bytes / sizeof(T);

template <class T>
constexpr int64_t k_most_multiplied = reduce_tuning::k_multiplied_row_bytes / sizeof(T);

// Folds whose state is one value.
template <class Fold, class T>
concept Simple = std::is_same_v<typename Fold::State, T>;

// Merges the upper half of the lanes into the lower, until `Kept` are left.
template <class Fold, int Count, int Kept, class T>
HWY_INLINE void halve_lanes(T* lanes) {
  if constexpr (Count > Kept) {
    for (int lane = 0; lane < Count / 2; ++lane) {
      lanes[lane] = Fold::merge(lanes[lane], lanes[lane + (Count / 2)]);
    }
    halve_lanes<Fold, Count / 2, Kept>(lanes);
  }
}

// Folds whole sets of `Count` values into as many lanes, and returns how many values that took.
template <class Fold, int Count, class T, class Transform>
HWY_INLINE int64_t fold_into_lanes(T* lanes, const T* values, int64_t count,
                                   const Transform& transform) {
  const auto lift = [&](int64_t i) HWY_ATTR { return Fold::lift(transform(values[i]), 0); };
  // Unrolled whole, the loops would not be vectorised. Unrolled by four, the lanes stay in
  // registers.
#pragma GCC unroll 4
  for (int lane = 0; lane < Count; ++lane) {
    lanes[lane] = Fold::merge(Fold::identity(), lift(lane));
  }
  int64_t i = Count;
  for (; i + Count <= count; i += Count) {
#pragma GCC unroll 4
    for (int lane = 0; lane < Count; ++lane) {
      lanes[lane] = Fold::merge(lanes[lane], lift(i + lane));
    }
  }
  return i;
}

// Folds transform(x) for a run of values: in all lanes, then in a quarter of them, then one by one.
template <class Fold, class T, class Transform>
T fold_lanes(const T* values, int64_t count, const Transform& transform) {
  constexpr int k_few = k_lanes<T> / 4;
  T total = Fold::identity();
  int64_t i = 0;
  if (count >= (scalar::Float<T> ? 1 : reduce_tuning::k_least_integer_rounds) * k_lanes<T>) {
    std::array<T, k_lanes<T>> lanes;  // NOLINT(*-member-init)
    i = fold_into_lanes<Fold, k_lanes<T>>(lanes.data(), values, count, transform);
    halve_lanes<Fold, k_lanes<T>, 1>(lanes.data());
    total = lanes[0];
  }
  if (scalar::Float<T> && count - i >= k_few) {
    std::array<T, k_few> lanes;  // NOLINT(*-member-init)
    i += fold_into_lanes<Fold, k_few>(lanes.data(), values + i, count - i, transform);
    halve_lanes<Fold, k_few, 1>(lanes.data());
    total = Fold::merge(total, lanes[0]);
  }
  for (; i < count; ++i) {
    total = Fold::merge(total, Fold::lift(transform(values[i]), 0));
  }
  return total;
}

template <class T, class Transform>
T sum_of(const T* values, int64_t count, const Transform& transform) {
  return fold_lanes<scalar::PlainSum<T, false>>(values, count, transform);
}

template <class T>
T count_numbers(const T* values, int64_t count) {
  return sum_of(values, count, [](T x) { return scalar::isnan(x) ? T(0) : T(1); });
}

// A run of values, whose positions rise in equal steps.
template <class T>
struct Run {
  const T* values;
  int64_t count;
  int64_t first_position;
  int64_t position_step;
};

// The extreme of at least a vector of floats, by the processor's own comparison. That has no rule
// for NaN or for the sign of zero, so where either may matter there is no answer.
template <bool Largest, class Tag, class T>
HWY_INLINE std::optional<T> plain_extreme(Tag tag, const T* values, int64_t count) {
  using Vector = hn::Vec<Tag>;
  constexpr int64_t k_width = hn::MaxLanes(Tag());
  // The last vector may overlap the one before, which changes no extreme.
  Vector even = hn::LoadU(tag, values + count - k_width);
  Vector odd = even;
  Vector sum = even;  // NaN if any value is
  for (int64_t i = 0; i + k_width < count; i += 2 * k_width) {
    const Vector a = hn::LoadU(tag, values + i);
    const Vector b = hn::LoadU(tag, values + std::min(i + k_width, count - k_width));
    even = Largest ? hn::Max(even, a) : hn::Min(even, a);
    odd = Largest ? hn::Max(odd, b) : hn::Min(odd, b);
    sum = hn::Add(sum, hn::Add(a, b));
  }
  const T best = hn::GetLane(Largest ? hn::MaxOfLanes(tag, hn::Max(even, odd))
                                     : hn::MinOfLanes(tag, hn::Min(even, odd)));
  return best != 0 && hn::AllTrue(tag, hn::Eq(sum, sum)) ? std::optional(best) : std::nullopt;
}

// The place of the first value that equals `wanted`. There must be one.
template <class T>
int64_t place_of(T wanted, const T* values, int64_t count) {
  if (scalar::isnan(wanted)) {
    return std::find_if(values, values + count, scalar::isnan<T>) - values;
  }
  const hn::ScalableTag<T> tag;
  constexpr int64_t k_width = hn::MaxLanes(tag);
  const auto matches = [&](int64_t from) HWY_ATTR {
    return hn::Eq(hn::LoadU(tag, values + from), hn::Set(tag, wanted));
  };
  int64_t at = 0;
  // The next run most likely follows these values.
  prefetch(values + count,
           std::min<int64_t>(count * sizeof(T), int64_t{reduce_tuning::k_next_run_prefetch_bytes}));
  while (
      at + (4 * k_width) <= count &&
      hn::AllFalse(tag, hn::Or(hn::Or(matches(at), matches(at + k_width)),
                               hn::Or(matches(at + (2 * k_width)), matches(at + (3 * k_width)))))) {
    at += 4 * k_width;
  }
  for (; at + k_width <= count; at += k_width) {
    const auto lane = hn::FindFirstTrue(tag, matches(at));
    if (lane >= 0) {
      return at + lane;
    }
  }
  while (values[at] != wanted) {
    ++at;
  }
  return at;
}

// Each lane takes its new value, and notes the round, if that beats the best so far.
template <class T, bool SkipNan, bool Largest>
void keep_best(scalar::ArgExtreme<T, SkipNan, Largest> /*fold*/, T* __restrict best,
               scalar::Bits<T>* __restrict best_round, const T* values, int64_t lanes,
               int64_t round) {
  for (int64_t lane = 0; lane < lanes; ++lane) {
    const T old = best[lane];
    const T x = values[lane];
    const bool wins = overtakes<SkipNan, Largest>(x, old);
    best_round[lane] = wins ? static_cast<scalar::Bits<T>>(round) : best_round[lane];
    best[lane] = wins ? x : old;
  }
}

// Each add_run merges a run into a state.

template <class T, Simple<T> Fold>
void add_run(Fold /*fold*/, T& state, Run<T> run) {
  state = Fold::merge(state, fold_lanes<Fold>(run.values, run.count, [](T x) { return x; }));
}

template <scalar::Integer T>
  requires(sizeof(T) < sizeof(int64_t))
void add_run(scalar::Sum<int64_t, false> fold, int64_t& state, Run<T> run) {
  // A run lies in one tile, so it is far too short to overflow these.
  std::conditional_t<sizeof(T) < sizeof(int32_t), int32_t, int64_t> sum = 0;
  for (int64_t i = 0; i < run.count; ++i) {
    sum += run.values[i];
  }
  state = fold.merge(state, sum);
}

#if HWY_TARGET != HWY_SCALAR
inline void add_run(scalar::Sum<int64_t, false> fold, int64_t& state, Run<uint8_t> run) {
  const hn::ScalableTag<uint8_t> bytes;
  const hn::ScalableTag<uint64_t> words;
  constexpr int64_t k_width = hn::MaxLanes(bytes);
  auto sums = hn::Zero(words);
  int64_t i = 0;
#pragma GCC unroll 2
  for (; i + k_width <= run.count; i += k_width) {
    sums = hn::Add(sums, hn::SumsOf8(hn::LoadU(bytes, run.values + i)));
  }
  auto sum = static_cast<int64_t>(hn::GetLane(hn::SumOfLanes(words, sums)));
  for (; i < run.count; ++i) {
    sum += run.values[i];
  }
  state = fold.merge(state, sum);
}
#endif

template <scalar::Float T, bool SkipNan, bool Largest>
void add_run(scalar::Extreme<T, SkipNan, Largest> fold, T& state, Run<T> run) {
  const hn::ScalableTag<T> tag;
  const std::optional<T> plain =
      run.count >= static_cast<int64_t>(hn::MaxLanes(tag))
          ? plain_extreme<Largest>(tag, run.values, run.count)
          : plain_extreme<Largest>(hn::CappedTag<T, 1>(), run.values, run.count);
  state = fold.merge(
      state,
      plain ? *plain : fold_lanes<decltype(fold)>(run.values, run.count, [](T x) { return x; }));
}

template <scalar::Float T, bool SkipNan>
void add_run(scalar::Sum<T, SkipNan> fold, scalar::SplitSum<T>& state, Run<T> run) {
  using Fold = decltype(fold);
  state.small += sum_of(run.values, run.count, [](T x) { return Fold::lift(x, 0).small; });
  state.large += sum_of(run.values, run.count, [](T x) { return Fold::lift(x, 0).large; });
}

// For a short run. One check at the end is quicker than one in each link of the chain, though it
// takes a zero for an underflow.
template <class T, bool SkipNan>
void add_run(scalar::CheckedProd<T, SkipNan> fold, T& state, Run<T> run) {
  T least = 1;
  for (int64_t i = 0; i < run.count; ++i) {
    state *= fold.lift(run.values[i], 0);
    least = std::min(least, std::abs(state));
  }
  state = least < scalar::least_normal<T>() ? scalar::quiet_nan<T>() : state;
}

// Multiplies each lane by its column of Rows rows.
template <class Fold, int Rows, class T>
HWY_INLINE void multiply_by_rows(T* __restrict mantissas, int* __restrict exponents,
                                 const T* values, int64_t pitch, int64_t lanes) {
  for (int64_t lane = 0; lane < lanes; ++lane) {
    for (int row = 0; row < Rows; ++row) {
      const scalar::Scaled<T> factor = Fold::lift(values[(row * pitch) + lane], 0);
      mantissas[lane] *= factor.mantissa;
      exponents[lane] += static_cast<int>(factor.exponent);
    }
  }
}

// The same in plain arithmetic, which rounds alike, and takes apart only the product. It changes
// nothing, and returns false, if a partial product of any lane was not a normal number.
template <class Fold, int Rows, class T>
HWY_INLINE bool try_to_multiply_by_rows(T* __restrict mantissas, int* __restrict exponents,
                                        const T* values, int64_t pitch, int64_t lanes) {
  alignas(k_cache_line_bytes) std::array<T, k_most_multiplied<T>>
      products;  // NOLINT(*-member-init)
  scalar::Bits<T> strays = 0;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    T product = mantissas[lane];
    T least = scalar::highest<T>();
    for (int row = 0; row < Rows; ++row) {
      product *= Fold::Plain::lift(values[(row * pitch) + lane], 0);
      least = std::min(least, std::abs(product));
    }
    products[lane] = product;
    // The least normal number itself may have been rounded up from below.
    strays += !((least > scalar::least_normal<T>()) & scalar::isfinite(product));
  }
  for (int64_t lane = 0; strays == 0 && lane < lanes; ++lane) {
    mantissas[lane] = scalar::mantissa_of(products[lane]);
    exponents[lane] += scalar::exponent_of(products[lane]);
  }
  return strays == 0;
}

// Sets each lane to the product of its column, of at most Fold::k_most_mantissas rows.
template <class Fold, class T>
HWY_INLINE void multiply_lanes(T* mantissas, int* exponents, const T* values, int64_t pitch,
                               Tile tile) {
  constexpr int k_together = reduce_tuning::k_rows_multiplied_together;
  std::fill_n(mantissas, tile.columns, T(1));
  std::fill_n(exponents, tile.columns, 0);
  int64_t row = 0;
  while (row + k_together <= tile.rows &&
         try_to_multiply_by_rows<Fold, k_together>(mantissas, exponents, values + (row * pitch),
                                                   pitch, tile.columns)) {
    row += k_together;
  }
  for (; row + k_together <= tile.rows; row += k_together) {
    multiply_by_rows<Fold, k_together>(mantissas, exponents, values + (row * pitch), pitch,
                                       tile.columns);
  }
  for (; row < tile.rows; ++row) {
    multiply_by_rows<Fold, 1>(mantissas, exponents, values + (row * pitch), pitch, tile.columns);
  }
}

// The product of at most Fold::k_most_mantissas values.
template <class Fold, class T>
scalar::Scaled<T> product_of_few(const T* values, int64_t count) {
  int exponents = 0;
  for (int64_t i = 0; i < count; ++i) {
    exponents += static_cast<int>(Fold::lift(values[i], 0).exponent);
  }
  const T mantissas = fold_lanes<scalar::PlainProd<T, false>>(
      values, count, [](T x) { return Fold::lift(x, 0).mantissa; });
  return scalar::scaled(mantissas, exponents);
}

template <scalar::Float T, bool SkipNan>
void add_run(scalar::Prod<T, SkipNan> fold, scalar::Scaled<T>& state, Run<T> run) {
  using Fold = decltype(fold);
  int64_t i = 0;
  while (run.count - i > Fold::k_most_mantissas) {
    const int64_t rounds = std::min<int64_t>((run.count - i) / k_lanes<T>, Fold::k_most_mantissas);
    std::array<T, k_lanes<T>> mantissas;    // NOLINT(*-member-init)
    std::array<int, k_lanes<T>> exponents;  // NOLINT(*-member-init)
    multiply_lanes<Fold>(mantissas.data(), exponents.data(), run.values + i, k_lanes<T>,
                         {rounds, k_lanes<T>});
    i += rounds * k_lanes<T>;
    scalar::Scaled<T> product =
        product_of_few<scalar::Prod<T, false>>(mantissas.data(), k_lanes<T>);
    product.exponent += std::accumulate(exponents.begin(), exponents.end(), 0);
    state = Fold::merge(state, product);
  }
  state = Fold::merge(state, product_of_few<Fold>(run.values + i, run.count - i));
}

template <class Average, class State, class T>
void add_run(scalar::MeanOfNumbers<Average> fold, State& state, Run<T> run) {
  using Total =
      std::conditional_t<Simple<Average, T>, scalar::PlainSum<T, true>, scalar::Sum<T, true>>;
  auto sum = Total::identity();
  add_run(Total(), sum, run);
  state = fold.merge(state, {sum, static_cast<int64_t>(count_numbers(run.values, run.count))});
}

template <class T, bool SkipNan, bool Largest, class State>
void add_run(scalar::ArgExtreme<T, SkipNan, Largest> fold, State& state, Run<T> run) {
  using Extreme = scalar::Extreme<T, SkipNan, Largest>;
  T best = Extreme::identity();
  add_run(Extreme(), best, run);
  // Finding where it is costs more, and is seldom needed.
  const bool is_outdone = fold.beats(state.value, best) ||
                          (state.position < run.first_position && !fold.beats(best, state.value));
  if (is_outdone) {
    return;
  }
  const int64_t at = place_of(best, run.values, run.count);
  state = fold.merge(state, fold.lift(best, run.first_position + (at * run.position_step)));
}

// One of the values, NaNs aside, that none exceeds in magnitude.
template <class T>
T largest_magnitude(const T* values, int64_t count) {
  struct Largest : scalar::ValueFold<T> {
    static T identity() { return 0; }
    static T lift(T x, int64_t /*position*/) { return x; }
    static T merge(T a, T b) { return scalar::abs(b) > scalar::abs(a) ? b : a; }
  };
  return fold_lanes<Largest>(values, count, [](T x) { return x; });
}

// The moments of a run about a pivot, by the two-pass algorithm on shifted data. The deviations are
// multiplied by `scale`.
template <class Fold, class T>
HWY_INLINE scalar::Moments<T> moments_about(T pivot, auto scale, Run<T> run, bool skip_nan) {
  const T count = skip_nan ? count_numbers(run.values, run.count) : static_cast<T>(run.count);
  const T origin = pivot * scale;
  const T offset = sum_of(run.values, run.count,
                          [=](T x) { return Fold::counts(x) ? (x * scale) - origin : T(0); }) /
                   std::max(count, T(1));
  const T squares = sum_of(run.values, run.count, [=](T x) {
    return Fold::counts(x) ? scalar::square((x * scale) - origin - offset) : T(0);
  });
  return {count, pivot, offset, squares};
}

template <class T, bool SkipNan, bool Root, class State>
void add_run(scalar::PlainSpread<T, SkipNan, Root> fold, State& state, Run<T> run) {
  using Fold = decltype(fold);
  const T* pivot = std::find_if(run.values, run.values + run.count, Fold::counts);
  if (pivot != run.values + run.count) {
    constexpr std::integral_constant<int, 1> k_unscaled;
    state = Fold::merge(state, moments_about<Fold>(*pivot, k_unscaled, run, SkipNan));
  }
}

template <class T, bool SkipNan, bool Root, class State>
void add_run(scalar::Spread<T, SkipNan, Root> fold, State& state, Run<T> run) {
  using Fold = decltype(fold);
  const T pivot = largest_magnitude(run.values, run.count);
  state = Fold::merge(
      state, moments_about<typename Fold::Plain>(pivot, Fold::per_unit(pivot), run, SkipNan));
}

}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
