// A scatter with no atomics, as a sort and a reduction by key. The values' slots are listed and
// sorted stably; each slot's run of values is then folded as a tree whose shape depends only on
// where the run lies.
#pragma once

#include "kernels/cuda/index/device/scatter_operands.cuh"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda::device {

template <class Config>
struct SortedScatter {
  using Index = typename Config::Index;
  using Key = typename Config::Key;
  using Partial = typename ScatterOperands<Config>::Partial;
  static constexpr Combine k_how = ScatterOperands<Config>::k_how;

  ScatterOperands<Config> operands;
  SortedScatterParameters parameters;

  WEFT_DEVICE_FUNCTION void list() const {
    Location<Index> at[Config::k_unroll];
    const bool met_bad_index = operands.locator.locate(blockIdx.x, at);
#pragma unroll
    for (int i = 0; i < Config::k_unroll; ++i) {
      if (at[i].exists) {
        keys()[operands.locator.number_of(blockIdx.x, i)] =
            static_cast<Key>(at[i].is_bad ? operands.span() : operands.slot_at(at[i]));
      }
    }
    operands.locator.report(met_bad_index, blockIdx.x);
  }

  WEFT_DEVICE_FUNCTION void fetch() const {
    if (const int64_t number = thread_number(); number < count()) {
      const Index offset =
          operands.locator.walk.at(static_cast<Index>(parameters.order[number])).of[1];
      partials()[number] = scalar::widen_narrow(operands.guarded(operands.value_at(offset)));
    }
  }

  // The list is split into groups of k_fan_in spacings. The first of each run in a group takes in
  // the run's other partials there, which no thread writes.
  WEFT_DEVICE_FUNCTION void fold() const {
    const int64_t number = thread_number();
    const int64_t group = parameters.spacing * index_tuning::k_fan_in;
    if (number >= count() || ((number & (group - 1)) != 0 && !starts_run(number))) {
      return;
    }
    const Key key = keys()[number];
    const int64_t end = least((number | (group - 1)) + 1, count());
    int64_t next = (number | (parameters.spacing - 1)) + 1;
    if (next < end && keys()[next] == key) {
      Partial total = partials()[number];
      for (; next < end && keys()[next] == key; next += parameters.spacing) {
        total = scalar::combine<k_how>(total, partials()[next]);
      }
      partials()[number] = total;
    }
  }

  WEFT_DEVICE_FUNCTION void finish() const {
    const int64_t number = thread_number();
    if (number < count() && keys()[number] != static_cast<Key>(operands.span()) &&
        starts_run(number)) {
      operands.merge(static_cast<Index>(keys()[number]), partials()[number]);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<Key> keys() const { return parameters.keys.as<Key>(); }
  WEFT_DEVICE_FUNCTION GlobalPtr<Partial> partials() const {
    return parameters.partials.as<Partial>();
  }

  static WEFT_DEVICE_FUNCTION int64_t thread_number() {
    return (static_cast<int64_t>(blockIdx.x) * Config::k_block_size) + threadIdx.x;
  }

  WEFT_DEVICE_FUNCTION int64_t count() const { return operands.locator.count(); }

  WEFT_DEVICE_FUNCTION bool starts_run(int64_t number) const {
    return number == 0 || keys()[number - 1] != keys()[number];
  }
};

}  // namespace weft::impl::cuda::device
