// The GPU's side of kernels/scalar/large_values.hpp, for scatters and histograms.
//
// Large values are added by one launch, in phases: the first clears the accumulators, and then for
// each window one adds and one merges. A phase has a part for each block, but any block may do any
// part. They are dealt out in order by tickets, so a block only ever waits for parts that running
// blocks hold, however few are resident.
#pragma once

#include <weft/atomic.cuh>

#include "kernels/cuda/index/device/parameters.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::device {

// A kernel's parameters, followed for RangeGuard::set_aside by those that keep large values out of
// the usual sum. An empty member would not do: NVRTC gets [[no_unique_address]] wrong.
template <class Parameters, RangeGuard Guard>
struct WithLargeValueFilter : Parameters {
  template <class T>
  WEFT_DEVICE_FUNCTION T without_large(T value) const {
    return value;
  }
};

template <class Parameters>
struct WithLargeValueFilter<Parameters, RangeGuard::set_aside> : Parameters {
  LargeValueFilterParameters filter;

  // One instruction, where without_large() takes five.
  template <class T>
  WEFT_DEVICE_FUNCTION bool may_be_large(T value) const {
    using Sum = scalar::Combined<T>;
    return ::fabs(static_cast<Sum>(value)) >= scalar::from_word<Sum>(filter.least_large_bits);
  }

  // It may store, and later loads would wait for that. So load all of a thread's values first.
  template <class T>
  WEFT_DEVICE_FUNCTION T without_large(T value) const {
    using Sum = scalar::Combined<T>;
    if (scalar::is_large<Sum>(value, scalar::from_word<Sum>(filter.least_large_bits))) {
      filter.progress->is_needed = 1;
      return scalar::from_word<T>(0);
    }
    return value;
  }
};

template <int Threads>
struct LargeValueAdder {
  LargeValueAdderParameters parameters;

  // All threads of a block call for_each_value(part, visit) together. It must call
  // visit(slot, value) for that part of the values, of gridDim.x parts, with a negative slot for
  // none.
  template <class Element, class ForEachValue>
  WEFT_DEVICE_FUNCTION void add_to(GlobalPtr<Element> elements,
                                   const ForEachValue& for_each_value) const {
    if (parameters.progress->is_needed == 0) {
      return;
    }
    __shared__ Turn shared_turn;
    while (true) {
      if (threadIdx.x == 0) {
        shared_turn = wait_for_turn();
      }
      __syncthreads();
      const Turn turn = shared_turn;
      if (turn.first >= parameters.slots) {
        return;
      }
      if (turn.phase == 0) {
        clear(turn);
      } else if (turn.phase % 2 == 1) {
        add(turn, for_each_value);
      } else {
        merge(turn, elements);
      }
      __syncthreads();
      if (threadIdx.x == 0) {
        finish(turn);
      }
    }
  }

 private:
  static constexpr int64_t k_past_all_phases = int64_t{1} << 62U;

  struct Turn {
    int64_t phase;
    int64_t part;
    int64_t first;  // slot of the window
  };

  WEFT_DEVICE_FUNCTION volatile LargeValueProgress& progress() const {
    return *parameters.progress;
  }

  WEFT_DEVICE_FUNCTION GlobalPtr<int64_t> field(int64_t LargeValueProgress::* member) const {
    return GlobalPtr<int64_t>(&(parameters.progress.get()->*member));
  }

  WEFT_DEVICE_FUNCTION Turn wait_for_turn() const {
    const int64_t ticket = atomic_add(field(&LargeValueProgress::tickets), 1);
    const int64_t phase = ticket / gridDim.x;
    while (progress().open_phase < phase) {
      __nanosleep(index_tuning::k_phase_pause_ns);
    }
    __threadfence();
    return {phase, ticket % gridDim.x, progress().first};
  }

  // The block that finishes a phase opens the next. No other is at work then.
  WEFT_DEVICE_FUNCTION void finish(const Turn& turn) const {
    __threadfence();
    const int64_t finished = atomic_add(field(&LargeValueProgress::finished_parts), 1) + 1;
    if (finished < (turn.phase + 1) * gridDim.x) {
      return;
    }
    __threadfence();
    int64_t first = turn.first;
    if (turn.phase > 0 && turn.phase % 2 == 0) {
      first = parameters.slots - progress().slots_left;
      progress().first = first;
      progress().slots_left = 0;
    }
    __threadfence();
    progress().open_phase = first < parameters.slots ? turn.phase + 1 : k_past_all_phases;
  }

  // Calls visit(place in the window) for a thread's share of `count` places.
  template <class Visit>
  static WEFT_DEVICE_FUNCTION void for_each_place(const Turn& turn, int64_t count,
                                                  const Visit& visit) {
    for (int64_t place = (turn.part * Threads) + threadIdx.x; place < count;
         place += int64_t{gridDim.x} * Threads) {
      visit(place);
    }
  }

  WEFT_DEVICE_FUNCTION GlobalPtr<int64_t> limbs_at(int64_t place) const {
    return parameters.limbs + (place * parameters.format.limb_count);
  }

  WEFT_DEVICE_FUNCTION void clear(const Turn& turn) const {
    for_each_place(turn, parameters.window * parameters.format.limb_count,
                   [&](int64_t limb) { parameters.limbs[limb] = 0; });
  }

  template <class ForEachValue>
  WEFT_DEVICE_FUNCTION void add(const Turn& turn, const ForEachValue& for_each_value) const {
    int64_t next = parameters.slots;
    for_each_value(turn.part, [&](int64_t slot, double value) {
      if (slot < turn.first || slot >= next ||
          !scalar::is_large(value, parameters.format.least_large)) {
        return;
      }
      if (const int64_t place = slot - turn.first; place < parameters.window) {
        parameters.format.split(
            value, [&](int64_t i, int64_t digit) { atomic_add(limbs_at(place) + i, digit); });
      } else {
        next = slot;
      }
    });
    if (parameters.slots - next > progress().slots_left) {
      atomic_max(field(&LargeValueProgress::slots_left), parameters.slots - next);
    }
  }

  template <class Element>
  WEFT_DEVICE_FUNCTION void merge(const Turn& turn, GlobalPtr<Element> elements) const {
    for_each_place(turn, parameters.window, [&](int64_t place) {
      if (turn.first + place < parameters.slots) {
        parameters.format.empty_into(elements[turn.first + place], limbs_at(place).get());
      }
    });
  }
};

}  // namespace weft::impl::cuda::device
