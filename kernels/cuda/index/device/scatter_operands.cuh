#pragma once

#include "kernels/cuda/index/device/large_values.cuh"
#include "kernels/cuda/index/device/locator.cuh"
#include "kernels/scalar/combine.hpp"

namespace weft::impl::cuda::device {

// Any byte but 0 of a boolean is true.
template <class To, bool IsBoolean, class From>
WEFT_DEVICE_FUNCTION To cast_stored(From value) {
  if constexpr (IsBoolean) {
    return scalar::cast<To>(scalar::truth(value));
  } else {
    return scalar::cast<To>(value);
  }
}

// What every way to scatter is given.
template <class Config>
struct ScatterOperands {
  using Index = typename Config::Index;
  using Element = typename Config::Element;
  using Value = typename Config::Common;
  using Partial = scalar::Combined<Value>;  // some of a slot's values, combined
  static constexpr auto k_how = static_cast<Combine>(Config::k_how);
  static constexpr auto k_guard = static_cast<RangeGuard>(Config::k_range_guard);

  Locator<Config> locator;
  WithLargeValueFilter<ScatterOperandsParameters, k_guard> parameters;

  WEFT_DEVICE_FUNCTION GlobalPtr<Element> slots() const {
    return parameters.slots.template as<Element>();
  }
  WEFT_DEVICE_FUNCTION int64_t span() const { return parameters.span; }

  WEFT_DEVICE_FUNCTION Value value_at(Index offset) const {
    if constexpr (Config::k_sends_numbers != 0) {
      return static_cast<Value>(offset + 1);
    } else {
      return cast_stored<Value, (Config::k_is_boolean != 0)>(
          parameters.values.template as<typename Config::Source>()[offset]);
    }
  }

  // What is sent for a value.
  WEFT_DEVICE_FUNCTION Value guarded(Value value) const {
    if constexpr (k_guard == RangeGuard::scale) {
      return scalar::scaled_down(value);
    } else {
      return parameters.without_large(value);
    }
  }

  WEFT_DEVICE_FUNCTION bool any_needs_guard(const Value (&values)[Config::k_unroll]) const {
    bool any = k_guard == RangeGuard::scale;
    if constexpr (k_guard == RangeGuard::set_aside) {
#pragma unroll
      for (const Value value : values) {
        any = any || parameters.may_be_large(value);
      }
    }
    return any;
  }

  // Negative for an element that does not exist, or whose index is bad.
  WEFT_DEVICE_FUNCTION Index slot_at(const Location<Index>& at) const {
    return at.is_good() ? at.in_table - static_cast<Index>(parameters.lowest_offset) : Index(-1);
  }

  // All threads of a warp call send(slot, value) together. The slot is -1 for no value.
  template <class Send>
  WEFT_DEVICE_FUNCTION void for_each_value(const Send& send) const {
    const Index last_batch = (locator.count() - 1) / Locator<Config>::k_batch_size;
    bool met_bad_index = false;
    for (Index batch = blockIdx.x; batch <= last_batch; batch += gridDim.x) {
      Location<Index> at[Config::k_unroll];
      met_bad_index |= locator.locate(batch, at);
      Value values[Config::k_unroll];
#pragma unroll
      for (int i = 0; i < Config::k_unroll; ++i) {
        values[i] = value_at(at[i].in_list);
      }
      if (any_needs_guard(values)) {
#pragma unroll
        for (Value& value : values) {
          value = guarded(value);
        }
      }
#pragma unroll
      for (int i = 0; i < Config::k_unroll; ++i) {
        send(slot_at(at[i]), values[i]);
      }
    }
    locator.report(met_bad_index, blockIdx.x, gridDim.x);
  }

  // For the one thread that has all of a slot's values. A slot that got none may be in a gap of the
  // table, and is not touched.
  WEFT_DEVICE_FUNCTION void merge(Index slot, Partial total) const {
    if (!scalar::is_neutral<k_how>(total)) {
      if constexpr (k_guard == RangeGuard::scale) {
        slots()[slot] = scalar::add_scaled_total<Element>(slots()[slot], total);
      } else {
        slots()[slot] = scalar::combine_total<k_how, Element>(slots()[slot], total);
      }
    }
  }
};

}  // namespace weft::impl::cuda::device
