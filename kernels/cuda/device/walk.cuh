// From a thread's number to its operands' offsets.
#pragma once

#include "kernels/cuda/device/operands.cuh"

namespace weft::impl::cuda::device {

template <class T>
WEFT_DEVICE_FUNCTION T least(T a, T b) {
  return a < b ? a : b;
}

template <class Index>
struct Quotient {
  Index whole;
  Index rest;
};

// Dividends must not be negative.
template <class Index>
WEFT_DEVICE_FUNCTION Quotient<Index> divide(decltype(Index()) dividend, const Divisor& divisor) {
  const auto bits = static_cast<scalar::Bits<Index>>(dividend);
  scalar::Bits<Index> high;
  if constexpr (sizeof(Index) == 4) {
    high = __umulhi(bits, static_cast<uint32_t>(divisor.multiplier));
  } else {
    high = __umul64hi(bits, divisor.multiplier);
  }
  const auto whole = static_cast<Index>((high + bits) >> static_cast<uint32_t>(divisor.shift));
  return {whole, dividend - (whole * static_cast<Index>(divisor.value))};
}

WEFT_DEVICE_FUNCTION Quotient<int> divide(int dividend, const NarrowDivisor& divisor) {
  return divide<int>(dividend, divisor.of_int);
}

template <class Index, int Count>
struct Offsets {
  Index of[Count];
};

// Rank axes that Count operands are walked along, in row-major order.
template <class Index, int Rank, int Count>
struct Walk {
  struct Axis {
    Divisor extent;
    int64_t strides[Count];
  };
  Items<Axis, Rank> axes;

  // `start` moved on to element `number`.
  WEFT_DEVICE_FUNCTION Offsets<Index, Count> at(Index number,
                                                Offsets<Index, Count> start = {}) const {
#pragma unroll
    for (int axis = Rank - 1; axis >= 0; --axis) {
      const auto [whole, rest] =
          axis > 0 ? divide<Index>(number, axes[axis].extent) : Quotient<Index>{0, number};
      number = whole;
#pragma unroll
      for (int operand = 0; operand < Count; ++operand) {
        start.of[operand] += rest * static_cast<Index>(axes[axis].strides[operand]);
      }
    }
    return start;
  }
};

}  // namespace weft::impl::cuda::device
