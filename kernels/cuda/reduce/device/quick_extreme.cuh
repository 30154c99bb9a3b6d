// The form of a float extreme that a GPU merges soonest.
#pragma once

#include "kernels/scalar/folds.hpp"

namespace weft::impl::cuda::device {

// One instruction keeps NaN, and puts -0.0 below 0.0.
template <bool Largest>
struct FloatExtreme : scalar::Extreme<float, false, Largest> {
#if __CUDA_ARCH__ >= 800
  static WEFT_DEVICE_FUNCTION float merge(float a, float b) {
    if constexpr (Largest) {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    } else {
      asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    }
    return a;
  }
#endif
};

}  // namespace weft::impl::cuda::device
