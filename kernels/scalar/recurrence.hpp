// Steps y -> factor * y + term on floats, merged by doing one after the other. They give what a
// loop would if exponents were unbounded, up to rounding. An `int` holds those of 2^18 steps.
#pragma once

#include "kernels/scalar/damped_steps.hpp"
#include "kernels/scalar/extended.hpp"

namespace weft::impl::scalar {

// After an infinite factor y is infinite or NaN, by its sign before that step alone. No factor and
// term can express this, so such steps are kept as their two outcomes.
struct Outcomes {
  uint32_t bits;  // two for each outcome; 0 for no steps

  template <Float T>
  static WEFT_HOST_DEVICE Outcomes of(T of_positive, T of_negative) {
    const auto code = [](T y) { return (y < 0 ? 0U : 1U) | (y > 0 ? 0U : 2U); };
    return {code(of_positive) | (code(of_negative) << 2U)};
  }

  template <Float T>
  [[nodiscard]] WEFT_HOST_DEVICE T given(T y) const {
    const uint32_t code = (y > 0 ? bits : (y < 0 ? bits >> 2U : 3U)) & 3U;
    return code == 3 ? quiet_nan<T>() : (code == 1 ? highest<T>() : lowest<T>());
  }

  // These steps, then y -> factor * y + term, and then `rest`.
  template <Float T>
  static WEFT_RARELY_CALLED Outcomes continued(Outcomes first, T factor, T term, Outcomes rest) {
    const auto outcome = [&](T sign) {
      const T y = (factor * first.given(sign)) + term;
      return rest.bits != 0 ? rest.given(y) : y;
    };
    return of(outcome(1), outcome(-1));
  }
};

template <Float T, class Exponent = int64_t>
struct Recurrence {
  using Damped = DampedSteps<T, Exponent>;

  // As a Scaled.
  struct Number {
    T mantissa;
    Exponent exponent;
  };

  // The factor and the term cover the steps before the first factor that is not finite.
  struct State {
    Exponent factor_exponent;
    Exponent term_exponent;
    T factor;
    T term;
    Outcomes rest;
    static constexpr int k_bytes = (2 * sizeof(Exponent)) + (2 * sizeof(T)) + 1;
  };

  // A State for scratch memory. Its exponents have 46 bits, enough for 2^34 steps of any size.
  struct Compact {
    static constexpr int k_bytes = (2 * sizeof(T)) + (3 * sizeof(uint32_t));
    static constexpr int k_high_bits = 14;

    T factor;
    T term;
    uint32_t factor_low;
    uint32_t term_low;
    uint32_t others;  // the high bits of those two, and the outcomes

    static WEFT_HOST_DEVICE Compact of(State state) {
      const auto high = [](int64_t exponent) {
        constexpr int k_most = (1 << (k_high_bits - 1)) - 1;
        const int bounded = larger(smaller(static_cast<int>(exponent >> 32), k_most), -k_most);
        return static_cast<uint32_t>(bounded) & ((1U << k_high_bits) - 1);
      };
      return {state.factor, state.term, static_cast<uint32_t>(state.factor_exponent),
              static_cast<uint32_t>(state.term_exponent),
              high(state.factor_exponent) | (high(state.term_exponent) << k_high_bits) |
                  (state.rest.bits << (2 * k_high_bits))};
    }

    [[nodiscard]] WEFT_HOST_DEVICE State expand() const {
      const auto joined = [](uint32_t bits, uint32_t low) {
        const int64_t high = static_cast<int>(bits << (32 - k_high_bits)) >> (32 - k_high_bits);
        return (high << 32) | low;
      };
      return {joined(others, factor_low),
              joined(others >> k_high_bits, term_low),
              factor,
              term,
              {others >> (2 * k_high_bits)}};
    }
  };

  static WEFT_HOST_DEVICE State identity() { return {0, 0, 1, T(-0.0), {}}; }
  // The step that gives `y`. Nothing may come before it.
  static WEFT_HOST_DEVICE State constant(T y) { return state_of({0, 0}, split(y)); }
  static WEFT_HOST_DEVICE State step(T factor, T term) {
    return isfinite(factor) ? state_of(split(factor), split(term))
                            : State{0, 0, 1, 0, Outcomes::of(factor + term, term - factor)};
  }
  static WEFT_HOST_DEVICE State widen(const auto& state) {
    return {state.factor_exponent, state.term_exponent, state.factor, state.term, state.rest};
  }

  // To be used only if Damped::is_damped() of it.
  static WEFT_HOST_DEVICE typename Damped::State to_damped(State state) {
    const T term = times_power_of_two(state.term, state.term_exponent);
    return Damped::of(state.factor, state.factor_exponent,
                      state.rest.bits == 0 ? term : quiet_nan<T>());
  }
  static WEFT_HOST_DEVICE State from_damped(typename Damped::State state) {
    return state_of({state.mantissa, state.exponent}, split(state.term));
  }

  static WEFT_HOST_DEVICE State merge(State a, State b) {
    if (a.rest.bits != 0) {
      a.rest = Outcomes::continued(a.rest, b.factor, b.term, b.rest);
      return a;
    }
    const T product = a.factor * b.factor;
    const int carry = abs(product) >= 2;
    return state_of(
        {product * power_of_two<T>(-carry), a.factor_exponent + b.factor_exponent + carry},
        multiply_add(b, {a.term, a.term_exponent}), b.rest);
  }

  // What the steps make of y. Those that start with a constant may be given any finite one.
  static WEFT_HOST_DEVICE Number apply(State state, Number y) {
    y = multiply_add(state, y);
    return {state.rest.bits != 0 ? state.rest.given(y.mantissa) : y.mantissa, y.exponent};
  }

  static WEFT_HOST_DEVICE Extended<T> extend(Number y) {
    return extended(Scaled<T>{y.mantissa, y.exponent});
  }

  // One step of the loop.
  static WEFT_HOST_DEVICE Extended<T> advance(Extended<T> y, T factor, T term) {
    const T next = (factor * y.value) + term;
    if (y.exponent == 0 && isfinite(next) && !underflows(factor, y.value, next)) {
      return {next};
    }
    return extend(multiply_add(state_of(split(factor), split(term)), split(y.value, y.exponent)));
  }

  // Up to k_most_steps, tried in plain floats. A factor above 1 + 1 / k_most_steps in magnitude
  // fails is_plain_from(), and so sends the chain down the slow path.
  struct Chain {
    static constexpr int k_most_steps = 32;

    T mantissa = 1;  // of the factors' product; NaN once anything has underflowed
    int exponent = 0;
    T term = 0;
    T size = 0;  // of the terms together; infinite if a factor is well above 1

    WEFT_HOST_DEVICE void add(T factor, T own_term) {
      const int own_exponent = smaller(exponent_of(factor), k_max_exponent<T> - 1);
      const bool is_subnormal = (own_exponent == -k_max_exponent<T>)&(factor != 0);
      const T own_mantissa =
          is_subnormal ? quiet_nan<T>() : factor * power_of_two<T>(-own_exponent);
      const T next = (factor * term) + own_term;
      mantissa = underflows(factor, term, next) ? quiet_nan<T>() : mantissa * own_mantissa;
      exponent += own_exponent;
      term = next;
      size += abs(own_term) + (abs(factor) > 1 + (T(1) / k_most_steps) ? highest<T>() : T(-0.0));
    }

    // Steps with one factor, for which the caller ran the loop: `last` is its result from 0, and
    // `sizes` the sum of the terms' magnitudes. Returns false if they must be added one by one.
    template <int Steps>
    WEFT_HOST_DEVICE bool assign_repeated(T factor, T last, T sizes) {
      static_assert(Steps <= k_most_steps && (Steps & (Steps - 1)) == 0);
      if (!(abs(factor) >= least_normal<T>() && abs(factor) <= 1 && Damped::is_moderate(last))) {
        return false;
      }
      *this = {mantissa_of(factor), exponent_of(factor) * Steps, last, sizes};
      for (int steps = 1; steps < Steps; steps *= 2) {
        mantissa *= mantissa;
      }
      return true;
    }

    WEFT_HOST_DEVICE void restart(T y) { *this = {0, 0, y, size + abs(y)}; }

    [[nodiscard]] WEFT_HOST_DEVICE bool has_state() const {
      return isfinite(mantissa) && isfinite(term);
    }
    [[nodiscard]] WEFT_HOST_DEVICE State state() const {
      return state_of(normalised(mantissa, exponent), split(term));
    }

    // As to_damped(state()), but quicker.
    [[nodiscard]] WEFT_HOST_DEVICE typename Damped::State damped() const {
      const Number product = normalised(mantissa, exponent);
      return Damped::of(product.mantissa, product.exponent, term);
    }

    // Whether a plain loop from narrowed(y) gives the results. These steps make nothing grow by
    // more than e, so they neither overflow nor bring back what underflowed.
    [[nodiscard]] WEFT_HOST_DEVICE bool is_plain_from(Extended<T> y) const {
      const T bound = power_of_two<T>(k_max_exponent<T> - 2);
      return y.exponent <= 0 && size + (isfinite(y.value) ? abs(y.value) : T(0)) < bound;
    }
  };

 private:
  static WEFT_HOST_DEVICE bool underflows(T factor, T y, T next) {
    return (abs(next) < least_normal<T>()) & (factor != 0) & (y != 0);
  }

  static WEFT_HOST_DEVICE State state_of(Number factor, Number term, Outcomes rest = {}) {
    return {factor.exponent, term.exponent, factor.mantissa, term.mantissa, rest};
  }

  static WEFT_HOST_DEVICE Number split(T x, int64_t exponent = 0) {
    const Scaled<T> parts = scaled(x, exponent);
    return {parts.mantissa, static_cast<Exponent>(parts.exponent)};
  }

  // As split(), but quicker, for an x far from the ends of the range if it is finite and not 0.
  static WEFT_HOST_DEVICE Number normalised(T x, Exponent exponent) {
    const int own = smaller(exponent_of(x), k_max_exponent<T> - 1);
    return {x * power_of_two<T>(-own), exponent + own};
  }

  static WEFT_HOST_DEVICE Number multiply_add(State state, Number y) {
    const T product = state.factor * y.mantissa;
    const Exponent of_product =
        product == 0 ? state.term_exponent : state.factor_exponent + y.exponent;
    const Exponent of_term = state.term == 0 ? of_product : state.term_exponent;
    const Exponent exponent = larger(of_product, of_term);
    return normalised((product * ratio_of_powers<T>(of_product - exponent)) +
                          (state.term * ratio_of_powers<T>(of_term - exponent)),
                      exponent);
  }
};

}  // namespace weft::impl::scalar
