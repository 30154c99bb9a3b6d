// Ways for a scatter to combine values before it sends them on. Atomics on one address go one
// at a time, so without them a few frequent slots would hold up the whole GPU.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/atomics.cuh"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::device {

// Warp aggregation by a segmented reduction. Where many neighbouring lanes have one slot, as with
// sorted indices, the first of each run takes over its values and the others are left with none.
// The whole warp must call it.
template <Combine How, class Index, class Partial>
WEFT_DEVICE_FUNCTION void combine_neighbours(Index& slot, Partial& value) {
  const int lane = threadIdx.x % k_warp_size;
  const Index next = __shfl_down_sync(~0U, slot, 1);
  const unsigned continued = __ballot_sync(~0U, lane < k_warp_size - 1 && next == slot);
  if (__popc(continued) < index_tuning::k_least_aggregated_lanes) {
    return;
  }
  const int followers = __ffs(static_cast<int>(~continued >> lane)) - 1;
#pragma unroll
  for (int distance = 1; distance < k_warp_size; distance *= 2) {
    const Partial later = __shfl_down_sync(~0U, value, distance);
    value = distance <= followers ? scalar::combine<How>(value, later) : value;
  }
  slot = (((continued << 1U) >> lane) & 1U) != 0 ? Index(-1) : slot;
}

// Combines a thread's values in a register for as long as they go to one slot.
template <Combine How, class Index, class Partial>
class SlotRun {
 public:
  // A negative slot's values are dropped.
  template <class Send>
  WEFT_DEVICE_FUNCTION void add(Index slot, Partial value, const Send& send) {
    if (slot == slot_) {
      total_ = scalar::combine<How>(total_, value);
    } else {
      finish(send);
      slot_ = slot;
      total_ = value;
    }
  }

  template <class Send>
  WEFT_DEVICE_FUNCTION void finish(const Send& send) const {
    if (slot_ >= 0) {
      send(slot_, total_);
    }
  }

 private:
  Index slot_ = -1;
  Partial total_{};
};

// Each entry, in dynamic shared memory, goes for good to the first slot that asks for it twice in a
// row, which rare slots seldom do. Values for the others are sent on at once. The whole block makes
// and finishes it.
template <Combine How, class Index, class Partial, class Send>
class SlotCache {
 public:
  explicit WEFT_DEVICE_FUNCTION SlotCache(const Send& send) : send_(send) {
    for (int entry = threadIdx.x; entry < k_entries; entry += blockDim.x) {
      owners()[entry] = k_free;
      totals()[entry] = scalar::neutral<How, Partial>();
    }
    __syncthreads();
  }

  // The whole warp must call it.
  WEFT_DEVICE_FUNCTION void add(Index slot, Partial value) {
    combine_neighbours<How>(slot, value);
    run_.add(slot, value, [&](Index of, Partial total) { enter(of, total); });
  }

  WEFT_DEVICE_FUNCTION void finish() const {
    run_.finish([&](Index of, Partial total) { enter(of, total); });
    __syncthreads();
    for (int entry = threadIdx.x; entry < k_entries; entry += blockDim.x) {
      if (owners()[entry] >= 0) {
        send_(owners()[entry], totals()[entry]);
      }
    }
  }

 private:
  // An entry that has no owner holds this, or -2 - slot for the slot that last asked.
  static constexpr Index k_free = -1;
  static constexpr int k_entries = index_tuning::k_cache_entries;
  static constexpr int k_copies = index_tuning::k_cache_copies;

  static WEFT_DEVICE_FUNCTION SharedPtr<Index> owners() { return dynamic_shared<Index>(); }
  static WEFT_DEVICE_FUNCTION SharedPtr<Partial> totals() {
    return dynamic_shared<Partial>(k_entries * sizeof(Index));
  }

  WEFT_DEVICE_FUNCTION void enter(Index slot, Partial value) const {
    const uint32_t hash = __umulhi(static_cast<uint32_t>(slot) * 0x9E3779B9U, k_entries / k_copies);
    const uint32_t entry = (hash * k_copies) + (threadIdx.x % k_copies);
    Index owner = *static_cast<volatile Index*>(owners().get() + entry);
    if (owner < 0) {
      const Index asked = -2 - slot;
      const Index wanted = owner == asked ? slot : asked;
      const Index found = atomic_compare_exchange(owners() + entry, owner, wanted);
      owner = found == owner ? wanted : found;
    }
    if (owner == slot) {
      atomic_combine<How>(totals() + entry, value);
    } else {
      send_(slot, value);
    }
  }

  const Send& send_;
  SlotRun<How, Index, Partial> run_;
};

}  // namespace weft::impl::cuda::device
