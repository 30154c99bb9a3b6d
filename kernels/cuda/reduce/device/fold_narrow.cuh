// Sums and variances of integers of one or two bytes. A few dozen add up exactly as integers, so
// only their totals are converted: converting each one would be slower than the memory.
#pragma once

#include "kernels/scalar/plain_folds.hpp"

namespace weft::impl::cuda::device {

// The state of those of Count values that are present, for a plain sum, mean or spread. Count is at
// most 128, so that nothing overflows.
template <class Fold, int Count, class Narrow, class Presence>
WEFT_DEVICE_FUNCTION typename Fold::State lift_narrow(const Narrow* values,
                                                      const Presence& is_present) {
  static_assert(sizeof(Narrow) <= 2 && Count <= 128);
  using Wide = typename Fold::Result;
  using Squares = typename scalar::UnsignedOfSize<4 * sizeof(Narrow)>::Type;
  int count = 0;
  int sum = 0;
  Squares squares = 0;
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    const int value = is_present(i) ? values[i] : 0;
    count += is_present(i) ? 1 : 0;
    sum += value;
    squares += static_cast<uint32_t>(value) * static_cast<uint32_t>(value);
  }
  if constexpr (requires(typename Fold::State state) { state.squares; }) {
    const auto divisor = static_cast<Wide>(scalar::larger(count, 1));
    const int pivot = values[0];
    return {static_cast<Wide>(count), static_cast<Wide>(pivot),
            static_cast<Wide>(sum - (count * pivot)) / divisor,
            static_cast<Wide>((count * squares) - (static_cast<Squares>(sum) * sum)) / divisor};
  } else {
    return static_cast<Wide>(sum);
  }
}

}  // namespace weft::impl::cuda::device
