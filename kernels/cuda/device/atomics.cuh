// Atomic add, min and max that give what scalar::combine gives: NaN spreads, -0.0 is below 0.0 and
// subnormals are kept.
//
// They take elements of 4 or 8 bytes. The GPU changes a narrower element through the word around
// it, which may reach outside the array, and many threads retrying on one word all but stop. So
// collect narrow values as scalar::Combined<T> elsewhere, and merge each with one plain store.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/scalar/combine.hpp"

namespace weft::impl::cuda::device {

// Stores nothing once the element would not change, so most threads of a min or max only read.
template <Combine How, class T, Space Where>
WEFT_DEVICE_FUNCTION void combine_by_exchange(Ptr<T, Where> target, T value) {
  auto* const word = detail::atomic_word(target);
  auto seen = *static_cast<const volatile detail::Word<sizeof(T)>*>(word);
  while (true) {
    const auto wanted = detail::to_word(scalar::combine<How>(scalar::bit_cast<T>(seen), value));
    const auto found = wanted == seen ? seen : atomicCAS(word, seen, wanted);
    if (found == seen) {
      return;
    }
    seen = found;
  }
}

// For global or shared memory.
template <Combine How, class T, Space Where>
WEFT_DEVICE_FUNCTION void atomic_combine(Ptr<T, Where> target, T value) {
  static_assert(How != Combine::set && sizeof(T) >= 4);
  if constexpr (How == Combine::add && scalar::is_same<T, float> && Where != Space::shared) {
    // The instruction flushes subnormals. Beside a larger value none can count or come about.
    if (scalar::abs(value) < 0x1p-100F) {
      combine_by_exchange<How>(target, value);
    } else {
      atomic_add(target, value);
    }
  } else if constexpr (How == Combine::add) {
    atomic_add(target, value);
  } else if constexpr (scalar::Float<T>) {
    combine_by_exchange<How>(target, value);
  } else if constexpr (How == Combine::min) {
    atomic_min(target, value);
  } else {
    atomic_max(target, value);
  }
}

}  // namespace weft::impl::cuda::device
