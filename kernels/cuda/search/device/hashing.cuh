// Enters keys in a hash table with open addressing, as HashTask of kernels/common/tasks/search.hpp
// says. A slot is set only once, so the first-level cache may answer for it: only a stale zero
// costs another look.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/index/device/locality_sample.cuh"
#include "kernels/cuda/search/device/parameters.hpp"
#include "kernels/cuda/search/tuning.hpp"
#include "kernels/scalar/hashing.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct Hashing {
  using Key = typename Config::Key;
  using Probe = scalar::Probe<Key>;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_unroll = search_tuning::k_hashing_unroll;
  static constexpr int k_batch = k_unroll * k_threads;
  static constexpr int k_samples = index_tuning::k_sample_slots / k_threads;  // of a thread

  HashingParameters parameters;
  // Scattered keys are too many, which filling the table would take long to show.
  LocalitySample locality;

  WEFT_DEVICE_FUNCTION void sample() const {
    uint32_t hashes[k_samples];
#pragma unroll
    for (int i = 0; i < k_samples; ++i) {
      // Evenly spaced places would meet no repeats in sorted keys.
      const uint32_t number = (((blockIdx.x * k_samples) + i) * k_threads) + threadIdx.x;
      const uint64_t fraction = uint64_t{scalar::mixed(scalar::mixed(number))} << 32U;
      hashes[i] =
          scalar::mixed(keys()[static_cast<int64_t>(__umul64hi(fraction, parameters.length)) *
                               parameters.stride]);
    }
    locality.vote(hashes);
  }

  WEFT_DEVICE_FUNCTION void run() const {
    Key* const is_full = table().get() + (1 << parameters.slot_bits) + 1;
    bool must_stop = locality.found_scattered();
    for (int64_t first = int64_t{blockIdx.x} * k_batch; first < parameters.length && !must_stop;
         first += int64_t{gridDim.x} * k_batch) {
      // One thread asks for the block, or the cache would have more to answer than it can.
      const bool was_full = threadIdx.x == 0 && __ldcg(is_full) != 0;
      must_stop = __syncthreads_or(!enter_batch(first + threadIdx.x) || was_full) != 0;
    }
    if (must_stop && threadIdx.x == 0) {
      *is_full = 1;
    }
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<const Key> keys() const { return parameters.keys.as<const Key>(); }
  WEFT_DEVICE_FUNCTION GlobalPtr<Key> table() const { return parameters.table.as<Key>(); }

  // Returns whether each key found a slot. Places beyond the end have the last key.
  WEFT_DEVICE_FUNCTION bool enter_batch(int64_t first) const {
    const auto place = [&](int i) { return least(first + (i * k_threads), parameters.length - 1); };
    const auto bits = static_cast<int>(parameters.slot_bits);
    Key own[k_unroll];
    Key at_home[k_unroll];
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      own[i] = __ldcs(keys().get() + (place(i) * parameters.stride));
    }
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      at_home[i] = __ldca(table().get() + Probe(own[i], bits).home());
    }
    bool has_room = true;
#pragma unroll
    for (int i = 0; i < k_unroll; ++i) {
      const Probe probe(own[i], bits);
      int slot = probe.home();
      if (at_home[i] != probe.word() && has_room) {
        slot = probe.find_slot([&](int tried, Key word) { return offer(tried, word); });
        has_room = slot != scalar::k_no_slot;
      }
      if constexpr (Config::k_lists_slots) {
        parameters.slots[place(i)] = slot;
      }
    }
    return has_room;
  }

  WEFT_DEVICE_FUNCTION Key offer(int slot, Key word) const {
    Key held = __ldca(table().get() + slot);
    // Atomics on one address go one at a time, and many threads may have this key.
    held = held != 0 ? held : __ldcg(table().get() + slot);
    held = held != 0 ? held : atomic_compare_exchange(table() + slot, 0, word);
    return held != 0 ? held : word;
  }
};

}  // namespace weft::impl::cuda::device
