// Folding a few values that are all at hand.
#pragma once

#include "kernels/scalar/folds.hpp"

namespace weft::impl::scalar {

// Their positions count from 0. As in a longer fold, the state starts as the identity.
template <class Fold, int Count, class T>
WEFT_HOST_DEVICE typename Fold::Result fold_list(const T* values, double correction) {
  int64_t positions[Count];  // NOLINT(modernize-avoid-c-arrays): NVRTC has no std::array
  for (int i = 0; i < Count; ++i) {
    positions[i] = i;
  }
  const auto state_in = [&]<class Form>(Form) {
    return Form::merge(Form::identity(), lift_batch<Form, Count>(values, positions, k_all_present));
  };
  if constexpr (requires { typename Fold::Plain; }) {
    const auto plain = state_in(typename Fold::Plain());
    if (Fold::stayed_in_range(plain)) [[likely]] {
      return Fold::Plain::finish(plain, {Count, correction});
    }
  }
  return Fold::finish(state_in(Fold()), {Count, correction});
}

}  // namespace weft::impl::scalar
