#include "kernels/cpu/fold_functions.hpp"

#include <algorithm>
#include <array>

#include "kernels/common/dtype_dispatch.hpp"
#include "kernels/common/error.hpp"
#include "kernels/cpu/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/fold_functions.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::impl::cpu::HWY_NAMESPACE {
namespace {

// Independent accumulators, which the compiler puts in vectors. Their number does not depend on the
// target, so neither do the results.
template <class T>
constexpr int k_lanes = 128 / sizeof(T);

// Folds whose state is one value.
template <class Fold, class T>
concept Simple = std::is_same_v<typename Fold::State, T>;

// Folds transform(x) for a run of values.
template <class Fold, class T, class Transform>
T fold_lanes(const T* values, int64_t count, const Transform& transform) {
  T total = Fold::identity();
  int64_t i = 0;
  if (count >= k_lanes<T>) {
    std::array<T, k_lanes<T>> lanes;  // NOLINT(*-member-init)
    lanes.fill(total);
    for (; i + k_lanes<T> <= count; i += k_lanes<T>) {
#pragma GCC unroll 1  // unrolled first, the loop would not be vectorised
      for (int lane = 0; lane < k_lanes<T>; ++lane) {
        lanes[lane] = Fold::merge(lanes[lane], Fold::lift(transform(values[i + lane]), 0));
      }
    }
    for (int half = k_lanes<T> / 2; half > 0; half /= 2) {
      for (int lane = 0; lane < half; ++lane) {
        lanes[lane] = Fold::merge(lanes[lane], lanes[lane + half]);
      }
    }
    total = lanes[0];
  }
  for (; i < count; ++i) {
    total = Fold::merge(total, Fold::lift(transform(values[i]), 0));
  }
  return total;
}

template <class T, class Transform>
T sum_of(const T* values, int64_t count, const Transform& transform) {
  return fold_lanes<scalar::Sum<T, false>>(values, count, transform);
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

// Each add_run merges a run into a state.

template <class T, Simple<T> Fold>
void add_run(Fold /*fold*/, T& state, Run<T> run) {
  state = Fold::merge(state, fold_lanes<Fold>(run.values, run.count, [](T x) { return x; }));
}

template <class T, class State>
void add_run(scalar::Mean<T, true> fold, State& state, Run<T> run) {
  T sum = 0;
  add_run(scalar::Sum<T, true>(), sum, run);
  state = fold.merge(state, {sum, static_cast<int64_t>(count_numbers(run.values, run.count))});
}

template <class T, bool SkipNan, bool Largest, class State>
void add_run(scalar::ArgExtreme<T, SkipNan, Largest> fold, State& state, Run<T> run) {
  using Extreme = scalar::Extreme<T, SkipNan, Largest>;
  T best = Extreme::identity();
  add_run(Extreme(), best, run);
  // Finding where it is costs more, and is seldom needed.
  if (fold.beats(state.value, best)) {
    return;
  }
  int64_t at = 0;
  while (run.values[at] != best && !(scalar::isnan(best) && scalar::isnan(run.values[at]))) {
    ++at;
  }
  state = fold.merge(state, fold.lift(best, run.first_position + (at * run.position_step)));
}

template <class T, bool SkipNan, bool Root, class State>
void add_run(scalar::Spread<T, SkipNan, Root> fold, State& state, Run<T> run) {
  using Fold = decltype(fold);
  const T count = SkipNan ? count_numbers(run.values, run.count) : static_cast<T>(run.count);
  if (count == 0) {
    return;
  }
  const T pivot = *std::find_if(run.values, run.values + run.count, Fold::counts);
  const T offset =
      sum_of(run.values, run.count, [=](T x) { return Fold::counts(x) ? x - pivot : T(0); }) /
      count;
  const T squares = sum_of(run.values, run.count, [=](T x) {
    return Fold::counts(x) ? scalar::square(x - pivot - offset) : T(0);
  });
  state = Fold::merge(state, {count, pivot, offset, squares});
}

template <class Fold, class T>
struct Loops {
  using State = typename Fold::State;

  static void clear(void* states, int64_t count) {
    std::fill_n(static_cast<State*>(states), count, Fold::identity());
  }

  // Row r goes to state r * state_step.
  [[gnu::noinline]] static void add_runs(State* states, int state_step, const T* values, Tile tile,
                                         Placement positions) {
    for (int64_t row = 0; row < tile.rows; ++row) {
      add_run(Fold(), states[row * state_step],
              Run<T>{values + (row * tile.columns), tile.columns,
                     positions.offset + (row * positions.row_stride), positions.column_stride});
    }
  }

  static void add_rows(void* states, const void* values, Tile tile, Placement positions) {
    add_runs(static_cast<State*>(states), 1, static_cast<const T*>(values), tile, positions);
  }

  static void add_all(void* states, const void* values, Tile tile, Placement positions) {
    const bool is_one_run = positions.row_stride == positions.column_stride * tile.columns;
    add_runs(static_cast<State*>(states), 0, static_cast<const T*>(values),
             is_one_run ? Tile{1, tile.size()} : tile, positions);
  }

  [[gnu::noinline]] static void add_row(State* __restrict states, const T* values, int64_t count,
                                        int64_t position) {
    for (int64_t i = 0; i < count; ++i) {
      states[i] = Fold::merge(states[i], Fold::lift(values[i], position));
    }
  }

  // For simple folds: several short rows go as one long one. Returns the rows that it took.
  static int64_t add_joined_rows(State* states, const T* values, Tile tile) {
    const int64_t joined = k_lanes<T> * 2 / tile.columns;
    if (joined < 2 || tile.rows < 2 * joined) {
      return 0;
    }
    std::array<T, k_lanes<T> * 2> lanes;  // NOLINT(*-member-init)
    lanes.fill(Fold::identity());
    int64_t row = 0;
    for (; row + joined <= tile.rows; row += joined) {
      add_row(lanes.data(), values + (row * tile.columns), joined * tile.columns, 0);
    }
    for (int64_t part = 0; part < joined; ++part) {
      merge(states, lanes.data() + (part * tile.columns), tile.columns);
    }
    return row;
  }

  // For other folds: each state is updated once for several rows. Returns the rows that it took.
  static int64_t add_row_batches(State* states, const T* values, Tile tile, Placement positions) {
    constexpr int k_batch = 8;
    int64_t row = 0;
    for (; row + k_batch <= tile.rows; row += k_batch) {
      for (int64_t column = 0; column < tile.columns; ++column) {
        std::array<T, k_batch> batch{};
        std::array<int64_t, k_batch> places{};
        for (int i = 0; i < k_batch; ++i) {
          batch[i] = values[((row + i) * tile.columns) + column];
          places[i] = positions.offset + ((row + i) * positions.row_stride);
        }
        states[column] = Fold::merge(
            states[column],
            scalar::lift_batch<Fold, k_batch>(batch.data(), places.data(), scalar::k_all_present));
      }
    }
    return row;
  }

  static void add_columns(void* untyped_states, const void* untyped_values, Tile tile,
                          Placement positions) {
    auto* states = static_cast<State*>(untyped_states);
    const auto* values = static_cast<const T*>(untyped_values);
    int64_t row = 0;
    if constexpr (Simple<Fold, T>) {
      row = add_joined_rows(states, values, tile);
    } else {
      row = add_row_batches(states, values, tile, positions);
    }
    for (; row < tile.rows; ++row) {
      add_row(states, values + (row * tile.columns), tile.columns,
              positions.offset + (row * positions.row_stride));
    }
  }

  [[gnu::noinline]] static void merge(void* __restrict states, const void* others, int64_t count) {
    for (int64_t i = 0; i < count; ++i) {
      State& state = static_cast<State*>(states)[i];
      state = Fold::merge(state, static_cast<const State*>(others)[i]);
    }
  }

  static void finish(void* __restrict results, const void* states, int64_t count,
                     scalar::FoldTotals totals) {
    for (int64_t i = 0; i < count; ++i) {
      static_cast<typename Fold::Result*>(results)[i] =
          Fold::finish(static_cast<const State*>(states)[i], totals);
    }
  }

  static FoldFunctions functions() {
    return {sizeof(State), clear, add_rows, add_columns, add_all, merge, finish};
  }
};

template <class T, bool SkipNan>
FoldFunctions functions_for(Fold fold) {
  if constexpr (scalar::Float<T> || std::is_same_v<T, int64_t>) {
    if (fold == Fold::sum || fold == Fold::prod) {
      return fold == Fold::sum ? Loops<scalar::Sum<T, SkipNan>, T>::functions()
                               : Loops<scalar::Prod<T, SkipNan>, T>::functions();
    }
  }
  if constexpr (scalar::Float<T>) {
    if (fold == Fold::mean) {
      return Loops<scalar::Mean<T, SkipNan>, T>::functions();
    }
    if (fold == Fold::var || fold == Fold::std) {
      return fold == Fold::var ? Loops<scalar::Var<T, SkipNan>, T>::functions()
                               : Loops<scalar::Std<T, SkipNan>, T>::functions();
    }
  }
  switch (fold) {
    case Fold::min:
      return Loops<scalar::Min<T, SkipNan>, T>::functions();
    case Fold::max:
      return Loops<scalar::Max<T, SkipNan>, T>::functions();
    case Fold::argmin:
      return Loops<scalar::ArgMin<T, SkipNan>, T>::functions();
    case Fold::argmax:
      return Loops<scalar::ArgMax<T, SkipNan>, T>::functions();
    default:
      fail(ErrorCode::internal, "a fold was given integers that it does not take");
  }
}

FoldFunctions fold_of_target(Fold fold, DType dtype, bool skip_nan) {
  return visit_dtype(dtype, [&]<class Element>(Element) -> FoldFunctions {
    using T = typename Element::Type;
    if constexpr (scalar::Half<T>) {
      fail(ErrorCode::internal, "a fold was given ", dtype);
    } else {
      return skip_nan ? functions_for<T, scalar::Float<T>>(fold) : functions_for<T, false>(fold);
    }
  });
}

}  // namespace
}  // namespace weft::impl::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::impl::cpu {

HWY_EXPORT(fold_of_target);

FoldFunctions find_fold_functions(Fold fold, DType dtype, bool skip_nan) {
  return HWY_DYNAMIC_DISPATCH(fold_of_target)(fold, dtype, skip_nan);
}

}  // namespace weft::impl::cpu
#endif
