// Running sums and products of floats.
//
// A line is split into parts, those into smaller ones, and so on down to chains: a few values
// that one thread merges in registers. A part's carry is the totals of its earlier siblings, merged
// one by one in order. A result is
//
//   outermost carry + (... + (innermost carry + partial result in the chain))
//
// and is never regrouped. So a part's last result is exactly what the next part starts from: a sum
// never falls while values are not negative, and adding 0 or multiplying by 1 changes nothing.
//
// States have an unbounded range. Chains are tried in plain floats first, which round the same:
//
//   State, identity(), merge(a, b)   as in folds.hpp
//   State::k_bytes                   those at its start that are not always 0
//   widen(x), narrow(state)          to and from plain floats
//   neutral(), combine(a, b)         identity and merge of plain floats
//   leaves_range(before, x, after)   whether a step makes the chain unfit for plain floats
//   Rescaling                        lets plain floats take the `value` of each carry
#pragma once

#include "kernels/scalar/extended.hpp"

namespace weft::impl::scalar {

template <Float T>
struct RunningSum {
  // As an Extended.
  struct State {
    T value;
    Bits<T> exponent;  // as wide, since a GPU would copy padding byte by byte
    static constexpr int k_bytes = sizeof(T) + 2;
  };

  // 0.0 would turn -0.0 into 0.0.
  static WEFT_HOST_DEVICE T neutral() { return T(-0.0); }
  static WEFT_HOST_DEVICE T combine(T a, T b) { return a + b; }
  static WEFT_HOST_DEVICE T most_partial() {
    return bit_cast<T>(bit_cast<Bits<T>>(highest<T>()) - 1);
  }
  static WEFT_HOST_DEVICE bool leaves_range(T /*before*/, T /*x*/, T after) {
    return ::fabs(after) > most_partial();
  }

  static WEFT_HOST_DEVICE State widen(T x) { return {x, 0}; }
  static WEFT_HOST_DEVICE T narrow(State state) {
    return state.exponent == 0 ? state.value : state.value * highest<T>();
  }
  static WEFT_HOST_DEVICE State identity() { return widen(neutral()); }
  static WEFT_HOST_DEVICE State merge(State a, State b) {
    const T sum = a.value + b.value;
    return (a.exponent | b.exponent) == 0 && !isinf(sum) ? widen(sum) : merge_scaled(a, b);
  }

  struct Rescaling {
    Bits<T> obstacles = 0;

    // Less than half of the largest float's last place cannot make a sum overflow.
    WEFT_HOST_DEVICE void include(State carry) {
      const T bound = power_of_two<T>(k_max_exponent<T> - k_fraction_bits<T> - 1);
      obstacles |= carry.exponent | ((abs(carry.value) >= bound) & isfinite(carry.value));
    }
    [[nodiscard]] WEFT_HOST_DEVICE bool is_possible() const { return obstacles == 0; }
    WEFT_HOST_DEVICE T operator()(T x) const { return x; }
  };

 private:
  static WEFT_RARELY_CALLED State merge_scaled(State a, State b) {
    const Extended<T> sum = extended(add(scaled(a.value, a.exponent), scaled(b.value, b.exponent)));
    return {sum.value, static_cast<Bits<T>>(sum.exponent)};
  }
};

template <Float T>
struct RunningProduct {
  // As a Scaled.
  struct State {
    int64_t exponent;
    T value;
    static constexpr int k_bytes = sizeof(int64_t) + sizeof(T);
  };

  static WEFT_HOST_DEVICE T neutral() { return 1; }
  static WEFT_HOST_DEVICE T combine(T a, T b) { return a * b; }
  // The bounds leave room for the carries' mantissas, and let Rescaling reach 0 and infinity.
  static WEFT_HOST_DEVICE T least_partial() { return 4 * least_normal<T>(); }
  static WEFT_HOST_DEVICE T most_partial() { return power_of_two<T>(k_max_exponent<T> * 5 / 8); }
  static WEFT_HOST_DEVICE bool leaves_range(T before, T x, T after) {
    return ((::fabs(after) < least_partial()) | (::fabs(after) > most_partial())) & (before != 0) &
           (x != 0);
  }

  static WEFT_HOST_DEVICE State widen(T x, int64_t exponent = 0) {
    return state_of(scaled(x, exponent));
  }
  static WEFT_HOST_DEVICE T narrow(State state) { return unscaled(scaled_of(state)); }
  static WEFT_HOST_DEVICE State identity() { return {0, 1}; }
  static WEFT_HOST_DEVICE State merge(State a, State b) {
    return state_of(multiply(scaled_of(a), scaled_of(b)));
  }

  struct Rescaling {
    int64_t exponent = 0;

    WEFT_HOST_DEVICE void include(State carry) { exponent += carry.exponent; }
    [[nodiscard]] WEFT_HOST_DEVICE bool is_possible() const { return true; }
    WEFT_HOST_DEVICE T operator()(T x) const { return x * first_scale() * last_scale(); }

    // The larger step comes last, so that a subnormal result is rounded once.
    [[nodiscard]] WEFT_HOST_DEVICE T first_scale() const {
      return power_of_two<T>(within(2) - within(1));
    }
    [[nodiscard]] WEFT_HOST_DEVICE T last_scale() const { return power_of_two<T>(within(1)); }

   private:
    [[nodiscard]] WEFT_HOST_DEVICE int within(int64_t steps) const {
      const int64_t most = steps * (k_max_exponent<T> - 1);
      return static_cast<int>(larger(smaller(exponent, most), -most));
    }
  };

 private:
  static WEFT_HOST_DEVICE State state_of(Scaled<T> x) { return {x.exponent, x.mantissa}; }
  static WEFT_HOST_DEVICE Scaled<T> scaled_of(State state) { return {state.value, state.exponent}; }
};

}  // namespace weft::impl::scalar
