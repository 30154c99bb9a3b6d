#pragma once

#include "kernels/cuda/device/locator.cuh"
#include "kernels/scalar/combine.hpp"

namespace weft::impl::device {

// What every way to scatter is given. A slot is a place in the table's span, counted from its
// start.
template <class Config>
struct ScatterOperands {
  using Index = typename Config::Index;
  using Element = typename Config::Element;
  using Partial = scalar::Combined<Element>;  // some of a slot's values, combined
  static constexpr auto k_how = static_cast<Combine>(Config::k_how);

  Locator<Config> locator;
  GlobalPtr<Element> slots;
  GlobalPtr<typename Config::Source> values;
  int64_t lowest_offset;
  int64_t span;

  WEFT_DEVICE_FUNCTION Element value_at(Index offset) const {
    if constexpr (Config::k_is_boolean != 0) {
      return scalar::cast<Element>(scalar::truth(values[offset]));
    } else {
      return scalar::cast<Element>(values[offset]);
    }
  }

  // Calls send(number, slot, value) for each of a thread's values in a batch; the slot is negative
  // if an index is bad. Returns whether one was.
  template <class Send>
  WEFT_DEVICE_FUNCTION bool each_in_batch(Index batch, const Send& send) const {
    Location<Index> at[Config::k_unroll];
    const bool met_bad_index = locator.locate(batch, at);
    Element loaded[Config::k_unroll];
#pragma unroll
    for (int i = 0; i < Config::k_unroll; ++i) {
      loaded[i] = value_at(at[i].in_list);
    }
#pragma unroll
    for (int i = 0; i < Config::k_unroll; ++i) {
      if (at[i].exists) {
        send(locator.number_of(batch, i),
             at[i].is_bad ? Index(-1) : at[i].in_table - static_cast<Index>(lowest_offset),
             loaded[i]);
      }
    }
    return met_bad_index;
  }

  // For the one thread that has all of a slot's values. A slot that got none may be in a gap of the
  // table, and is not touched.
  WEFT_DEVICE_FUNCTION void merge(Index slot, Partial total) const {
    if (!scalar::is_neutral<k_how>(total)) {
      slots[slot] =
          scalar::cast<Element>(scalar::combine<k_how>(scalar::widen_narrow(slots[slot]), total));
    }
  }
};

}  // namespace weft::impl::device
