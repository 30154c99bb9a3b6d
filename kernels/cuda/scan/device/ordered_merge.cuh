// Merging the totals of siblings one by one, as the carries of running_folds.hpp must be.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/running_folds.hpp"

namespace weft::impl::cuda::device {

template <class Fold>
constexpr bool k_is_running_sum = false;
template <class T>
constexpr bool k_is_running_sum<scalar::RunningSum<T>> = true;

// A bit for each place from `first` up to `end`, which is less than 32.
WEFT_DEVICE_FUNCTION uint32_t places_between(int first, int end) {
  return ((1U << end) - 1) & (~0U << first);
}

template <class T, class Exponent>
struct QuickProduct {
  T value;
  Exponent exponent;
};

// What the usual case needs of a state: a sum as a plain float, or NaN if it is none; a product
// with an exponent no wider than it must be.
template <class Fold, class Exponent>
WEFT_DEVICE_FUNCTION auto quick_form(typename Fold::State state) {
  if constexpr (k_is_running_sum<Fold>) {
    return state.exponent == 0 ? state.value : scalar::quiet_nan<decltype(state.value)>();
  } else {
    return QuickProduct<decltype(state.value), Exponent>{state.value, Exponent(state.exponent)};
  }
}

// Merges state_at(i) for each i below Count whose bit is set in `places`. quick_at(i) gives its
// quick_form(). A whole warp calls it, and the two functions, which may therefore shuffle.
template <class Fold, int Count>
WEFT_DEVICE_FUNCTION typename Fold::State merge_in_order(uint32_t places, const auto& quick_at,
                                                         const auto& state_at) {
  const auto has = [&](int i) { return ((places >> i) & 1U) != 0; };
  auto plain = Fold::neutral();
  if constexpr (k_is_running_sum<Fold>) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const auto sum = quick_at(i);
      if constexpr (sizeof(sum) > 4) {
        // Choosing takes two instructions, which are better kept out of the chain.
        plain += has(i) ? sum : Fold::neutral();
      } else {
        plain = has(i) ? plain + sum : plain;
      }
    }
    if (__all_sync(~0U, scalar::isfinite(plain))) {
      return Fold::widen(plain);
    }
    auto total = Fold::identity();
#pragma unroll 1
    for (int i = 0; i < Count; ++i) {
      const auto state = state_at(i);
      total = has(i) ? Fold::merge(total, state) : total;
    }
    return total;
  } else {
    decltype(quick_at(0).exponent) exponent = 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const auto product = quick_at(i);
      plain = has(i) ? plain * product.value : plain;
      exponent += has(i) ? product.exponent : 0;
    }
    return Fold::widen(plain, exponent);
  }
}

}  // namespace weft::impl::cuda::device
