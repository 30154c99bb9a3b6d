// A scatter by atomics, in which values arrive in any order. A block first combines its own in
// shared memory: all of them by privatisation if Config::k_copies is not 0, else those for frequent
// slots if Config::k_caches is not. What is combined in a wider type than the elements' is
// collected in `partials`, and then merged. With Config::k_hashes only the slots that get values
// have one.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/atomics.cuh"
#include "kernels/cuda/index/device/hashed_totals.cuh"
#include "kernels/cuda/index/device/locality_sample.cuh"
#include "kernels/cuda/index/device/scatter_operands.cuh"
#include "kernels/cuda/index/device/slot_cache.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct Scatter {
  using Index = typename Config::Index;
  using Element = typename Config::Element;
  using Value = typename ScatterOperands<Config>::Value;
  using Partial = typename ScatterOperands<Config>::Partial;
  static constexpr Combine k_how = ScatterOperands<Config>::k_how;
  using Entry = HashedTotal<Index, Partial>;
  static constexpr bool k_hashes = Config::k_hashes != 0;
  static constexpr bool k_collects =
      k_hashes || (!scalar::is_same<Partial, Element> && k_how != Combine::set);
  static constexpr int k_threads = Config::k_block_size;
  // Neighbouring threads use different copies of a slot, so that few slots are not fought over.
  // Those that send long rows are in different banks as they are, so there it is each warp.
  static constexpr int k_copies = Config::k_copies;

  ScatterOperands<Config> operands;
  LocalitySample locality;  // without copies, scattered indices are left to ranged_scatter.cuh
  ScatterParameters parameters;

  WEFT_DEVICE_FUNCTION void clear() const {
    if constexpr (k_hashes) {
      if (const Index place = thread_number(); place < parameters.entry_count.value) {
        entries()[place] = {Entry::k_free, scalar::neutral<k_how, Partial>()};
      }
    } else if constexpr (k_collects) {
      if (const Index slot = thread_number(); slot < operands.span()) {
        partials()[slot] = scalar::neutral<k_how, Partial>();
      }
    }
  }

  WEFT_DEVICE_FUNCTION void send() const {
    if (k_copies == 0 && locality.found_scattered()) {
      return;
    }
    if constexpr (k_copies > 0) {
      send_through_shared();
    } else if constexpr (Config::k_caches != 0) {
      send_through_cache();
    } else {
      operands.for_each_value([&](Index slot, Value value) {
        if (slot >= 0) {
          deliver(slot, value);
        }
      });
    }
  }

  WEFT_DEVICE_FUNCTION void merge() const {
    if constexpr (k_hashes) {
      if (const Index place = thread_number(); place < parameters.entry_count.value) {
        const Entry entry = entries()[place];
        operands.merge(entry.slot, entry.total);
      }
    } else if constexpr (k_collects) {
      if (const Index slot = thread_number(); slot < operands.span()) {
        operands.merge(slot, partials()[slot]);
      }
    }
  }

  template <class Sent>
  WEFT_DEVICE_FUNCTION void deliver(Index slot, Sent value) const {
    if constexpr (k_how == Combine::set) {
      operands.slots()[slot] = value;
    } else if constexpr (k_hashes) {
      atomic_combine<k_how>(find_total(entries(), parameters.entry_count, slot),
                            scalar::widen_narrow(value));
    } else if constexpr (k_collects) {
      atomic_combine<k_how>(partials() + slot, scalar::widen_narrow(value));
    } else {
      atomic_combine<k_how>(operands.slots() + slot, value);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<Partial> partials() const {
    return parameters.partials.as<Partial>();
  }
  WEFT_DEVICE_FUNCTION GlobalPtr<Entry> entries() const { return parameters.partials.as<Entry>(); }

  static WEFT_DEVICE_FUNCTION Index thread_number() {
    return (static_cast<Index>(blockIdx.x) * k_threads) + threadIdx.x;
  }

  WEFT_DEVICE_FUNCTION void send_through_cache() const {
    const auto send_on = [&](Index slot, Partial total) { deliver(slot, total); };
    SlotCache<k_how, Index, Partial, decltype(send_on)> cache(send_on);
    operands.for_each_value(
        [&](Index slot, Value value) { cache.add(slot, scalar::widen_narrow(value)); });
    cache.finish();
  }

  WEFT_DEVICE_FUNCTION void send_through_shared() const {
    const SharedPtr<Partial> own = dynamic_shared<Partial>();
    const auto span = static_cast<int>(operands.span());
    for (int i = threadIdx.x; i < span * k_copies; i += k_threads) {
      own[i] = scalar::neutral<k_how, Partial>();
    }
    __syncthreads();

    const int slot_step = Config::k_copies_by_warp ? 1 : k_copies;
    const int copy_step = Config::k_copies_by_warp ? span : 1;
    const int owner = Config::k_copies_by_warp ? threadIdx.x / k_warp_size : threadIdx.x;
    const SharedPtr<Partial> copy = own + (owner % k_copies * copy_step);
    const auto send = [&](Index slot, Partial value) {
      atomic_combine<k_how>(copy + (static_cast<int>(slot) * slot_step), value);
    };
    SlotRun<k_how, Index, Partial> run;
    operands.for_each_value(
        [&](Index slot, Value value) { run.add(slot, scalar::widen_narrow(value), send); });
    run.finish(send);
    __syncthreads();

    for (int slot = threadIdx.x; slot < span; slot += k_threads) {
      auto total = scalar::neutral<k_how, Partial>();
      for (int i = 0; i < k_copies; ++i) {
        // Each thread starts at another copy, and so in another bank.
        const int number = Config::k_copies_by_warp ? i : (slot + i) % k_copies;
        total = scalar::combine<k_how>(total, own[(slot * slot_step) + (number * copy_step)]);
      }
      if (!scalar::is_neutral<k_how>(total)) {
        deliver(slot, total);
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
