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

  // Negative for an element that does not exist, or whose index is bad.
  WEFT_DEVICE_FUNCTION Index slot_at(const Location<Index>& at) const {
    return at.is_good() ? at.in_table - static_cast<Index>(lowest_offset) : Index(-1);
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
