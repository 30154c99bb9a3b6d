// A scan merges each element twice, so it takes the form of a fold that a GPU merges soonest.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/combine.hpp"
#include "kernels/scalar/scan_steps.hpp"

namespace weft::impl::cuda::device {

template <class Fold>
struct QuickFormOf {
  using Type = Fold;
};

template <class Fold>
using QuickFold = typename QuickFormOf<Fold>::Type;

// Narrow integers would be truncated at each step.
template <class T, bool Largest>
  requires(sizeof(T) < sizeof(int))
struct QuickFormOf<scalar::Extreme<T, false, Largest>> {
  using Type = scalar::Extreme<int, false, Largest>;
};

#if __CUDA_ARCH__ >= 800
// One instruction keeps NaN, and puts -0.0 below 0.0.
template <bool Largest>
struct QuickFormOf<scalar::Extreme<float, false, Largest>> {
  struct Type : scalar::Extreme<float, false, Largest> {
    static WEFT_DEVICE_FUNCTION float merge(float a, float b) {
      if constexpr (Largest) {
        asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      } else {
        asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
      }
      return a;
    }
  };
};
#endif

}  // namespace weft::impl::cuda::device
