// The usual steps of recurrence.hpp, which merge in a few instructions: their factors let nothing
// grow, and their terms are far from the ends of the range. Up to 256 of them cannot overflow, and
// what underflows is lost in the rounding of the last term anyway.
#pragma once

#include "kernels/scalar/scaled.hpp"

namespace weft::impl::scalar {

template <Float T, class Exponent>
struct DampedSteps {
  struct State {
    T factor;
    T term;
    // The factor again, as a Scaled, for a y so large that a factor which underflows still counts.
    T mantissa;
    Exponent exponent;
  };

  static WEFT_HOST_DEVICE State identity() { return {1, T(-0.0), 1, 0}; }

  static WEFT_HOST_DEVICE State merge(State a, State b) {
    const T product = a.mantissa * b.mantissa;
    const bool carries = abs(product) >= 2;
    return {a.factor * b.factor, (b.factor * a.term) + b.term, carries ? product / 2 : product,
            a.exponent + b.exponent + carries};
  }

  // The mantissa's magnitude must lie in [1, 2), or be 0.
  static WEFT_HOST_DEVICE State of(T mantissa, Exponent exponent, T term) {
    return {times_power_of_two(mantissa, exponent), term, mantissa, exponent};
  }

  static WEFT_HOST_DEVICE bool is_moderate(T term) {
    constexpr int k_reach = k_max_exponent<T> / 4;
    return abs(term) >= power_of_two<T>(-k_reach) && abs(term) <= power_of_two<T>(k_reach);
  }

  static WEFT_HOST_DEVICE bool is_damped(State state) {
    return abs(state.factor) <= 1 + (T(1) / 64) && is_moderate(state.term);
  }
};

}  // namespace weft::impl::scalar
