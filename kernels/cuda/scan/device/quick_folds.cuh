// A scan merges each element twice, so it takes the form of a fold that a GPU merges soonest.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/reduce/device/quick_extreme.cuh"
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

template <bool Largest>
struct QuickFormOf<scalar::Extreme<float, false, Largest>> {
  using Type = FloatExtreme<Largest>;
};

}  // namespace weft::impl::cuda::device
