// A hash table, with open addressing, of a total for each slot that gets values. It is for a
// scatter that reaches few of many.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/device/walk.cuh"
#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"
#include "kernels/scalar/hashing.hpp"

namespace weft::impl::cuda::device {

template <class Index, class Total>
struct alignas(hashed_total_size(sizeof(Index), sizeof(Total))) HashedTotal {
  static constexpr Index k_free = static_cast<Index>(-1);

  Index slot;
  Total total;
};

// The slot's total, which takes a free entry if it has none yet. `count` must be odd, so that the
// search can reach every entry.
template <class Index, class Total>
WEFT_DEVICE_FUNCTION GlobalPtr<Total> find_total(GlobalPtr<HashedTotal<Index, Total>> entries,
                                                 const Divisor& count, Index slot) {
  constexpr int k_run = index_tuning::k_hashed_run;
  constexpr Index k_free = HashedTotal<Index, Total>::k_free;
  // Two bits fewer keep the sum positive.
  const uint32_t hash = scalar::mixed(static_cast<scalar::Bits<Index>>(slot) / k_run) >> 2U;
  for (Index place = slot + static_cast<Index>(hash);; place += k_run) {
    place = divide<Index>(place, count).rest;
    const Index held =
        atomic_compare_exchange(GlobalPtr<Index>(&entries[place].slot), k_free, slot);
    if (held == k_free || held == slot) {
      return GlobalPtr<Total>(&entries[place].total);
    }
  }
}

}  // namespace weft::impl::cuda::device
