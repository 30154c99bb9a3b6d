// The folds of a reduction, as a kernel sees them. kernels/cuda/jit/kernel_source.cpp writes
// Config::Folds in these terms.
#pragma once

#include "kernels/cuda/reduce/device/quick_extreme.cuh"
#include "kernels/scalar/cast.hpp"

namespace weft::impl::cuda::device {

template <class Fold, bool IsPlain>
struct FormOf {
  using Type = Fold;
};

template <class Fold>
struct FormOf<Fold, true> {
  using Type = typename Fold::Plain;
};

template <bool Largest>
struct FormOf<scalar::Extreme<float, false, Largest>, false> {
  using Type = FloatExtreme<Largest>;
};

// The constants are the fields of a FoldSpec.
template <int Number, class Folding, class Folded, class Stored, int Argument, int Word,
          int Operand, int Stage, bool StaysInRange, bool TriesPlain, bool IsNarrow>
struct FoldForm {
  using Value = Folded;
  using Output = Stored;
  using Fold = typename FormOf<Folding, StaysInRange>::Type;
  static constexpr int k_number = Number;
  static constexpr int k_argument = Argument;  // the program's result that it folds
  static constexpr int k_word = Word;          // the uniform that is its correction
  static constexpr int k_operand = Operand;
  static constexpr int k_stage = Stage;
  static constexpr bool k_tries_plain = TriesPlain;
  static constexpr bool k_is_narrow = IsNarrow;
};

// A fold that tries its plain form first is folded a second time if that leaves the range. Only
// the states that left it are replaced, so no result depends on which others share its block.
template <class F, bool IsSecond>
struct FoldTry : F {
  static constexpr bool k_is_plain = F::k_tries_plain && !IsSecond;
  using Form = typename FormOf<typename F::Fold, k_is_plain>::Type;
  using State = typename Form::State;

  static WEFT_DEVICE_FUNCTION bool left_range(State state) {
    if constexpr (k_is_plain) {
      return !F::Fold::stayed_in_range(state);
    } else {
      return false;
    }
  }

  static WEFT_DEVICE_FUNCTION typename F::Output finish(State state, int64_t count,
                                                        const uint64_t* uniforms) {
    const auto correction = scalar::from_word<double>(uniforms[F::k_word]);
    return scalar::cast<typename F::Output>(Form::finish(state, {count, correction}));
  }
};

// One member of a tuple that has something for each fold.
template <int Number, class T>
struct Slot {
  T value;
};

template <int Number, class T>
WEFT_DEVICE_FUNCTION T& slot(Slot<Number, T>& tuple) {
  return tuple.value;
}

template <class... F>
struct FoldList {
  static constexpr int k_count = sizeof...(F);
  static constexpr int k_largest_state = [] {
    int largest = 1;
    ((largest =
          sizeof(typename F::Fold::State) > largest ? sizeof(typename F::Fold::State) : largest),
     ...);
    return largest;
  }();
  template <int Stage>
  static constexpr bool k_has_stage = ((F::k_stage == Stage) || ...);
  template <int Stage>
  static constexpr bool k_tries_plain = ((F::k_stage == Stage && F::k_tries_plain) || ...);

  template <int Count>
  struct Values : Slot<F::k_number, typename F::Value[Count]>... {};

  template <bool IsSecond, int Count>
  struct States : Slot<F::k_number, typename FoldTry<F, IsSecond>::State[Count]>... {
    WEFT_DEVICE_FUNCTION States() {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        ((slot<F::k_number>(*this)[i] = FoldTry<F, IsSecond>::Form::identity()), ...);
      }
    }
  };

  // What a block leaves for the second pass.
  struct Partial : Slot<F::k_number, typename F::Fold::State>... {};

  // Calls `visit` with the FoldTry of each fold of a stage that makes this try.
  template <int Stage, bool IsSecond, class Visit>
  static WEFT_DEVICE_FUNCTION void each(const Visit& visit) {
    (visit_if < FoldTry<F, IsSecond>,
     F::k_stage == Stage && (!IsSecond || F::k_tries_plain) > (visit), ...);
  }

  // The same for every fold, in the form that cannot leave the range.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION void each_in_full(const Visit& visit) {
    (visit(FoldTry<F, true>()), ...);
  }

 private:
  template <class Try, bool IsVisited, class Visit>
  static WEFT_DEVICE_FUNCTION void visit_if(const Visit& visit) {
    if constexpr (IsVisited) {
      visit(Try());
    }
  }
};

}  // namespace weft::impl::cuda::device
