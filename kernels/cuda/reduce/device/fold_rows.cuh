// A reduction in which neighbours in memory belong to one result. Each group of threads folds
// Config::k_results results, and stores any other outputs as it goes.
#pragma once

#include "kernels/cuda/reduce/device/fold_results.cuh"
#include "kernels/cuda/reduce/device/row_sweep.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct FoldRows {
  using Index = typename Config::Index;
  using Folds = typename Config::Folds;
  using Start = typename Rows<Config>::Start;
  static constexpr int k_results = Config::k_results;

  Operands<Config> operands;
  Rows<Config> reduced;
  FoldRowsParameters parameters;
  FoldResults<Config> results;

  WEFT_DEVICE_FUNCTION void merge_parts() const { results.merge_parts(operands); }

  WEFT_DEVICE_FUNCTION void run() const {
    const uint32_t left_range = fold_results<false, k_results>(0, ~0U);
    if constexpr (Folds::template k_tries_plain<0>) {
      if (sweep().any(left_range != 0)) {
#pragma unroll 1
        for (int r = 0; r < k_results; ++r) {
          fold_results<true, 1>(r, left_range >> (r * Folds::k_count));
        }
      }
    }
  }

  WEFT_DEVICE_FUNCTION int group_bits() const {
    return Config::k_group_bits >= 0 ? Config::k_group_bits : parameters.group_bits;
  }
  WEFT_DEVICE_FUNCTION RowSweep<Config> sweep() const {
    return {operands, reduced, 1 << group_bits()};
  }

  // Folds Count of the thread's results, from number `first`, and emits those that are `wanted`.
  // That has a bit for each fold of each result, and so has what it returns: those that left the
  // range. The stores do not wait for that test.
  template <bool IsSecond, int Count>
  WEFT_DEVICE_FUNCTION uint32_t fold_results(int first, uint32_t wanted) const {
    const int groups = k_block_size >> group_bits();
    const auto count = static_cast<Index>(results.parameters.count);
    const auto [part, block] = divide<Index>(blockIdx.x, results.parameters.blocks_per_part);
    const Index first_result =
        (((block * k_results) + first) * groups) + (threadIdx.x >> group_bits());

    Start starts[Count];
#pragma unroll
    for (int r = 0; r < Count; ++r) {
      starts[r] = results.kept.at(least<Index>(first_result + (r * groups), count - 1));
    }
    auto states = sweep().template fold_rounds<0, IsSecond, Count>(
        starts, part, results.parameters.parts,
        [&](int r, bool is_own, const auto& packet, const auto& values) {
          if (!IsSecond && is_own && first_result + (r * groups) < count) {
            reduced.store(operands, packet, values);
          }
        });

    uint32_t left_range = 0;
    Folds::template each<0, IsSecond>([&, part = part]<class Try>(Try) {
#pragma unroll
      for (auto& state : slot<Try::k_number>(states)) {
        state = sweep().template merge_group<typename Try::Form>(state);
      }
#pragma unroll
      for (int r = 0; r < Count; ++r) {
        const auto state = slot<Try::k_number>(states)[r];
        const uint32_t bit = 1U << ((r * Folds::k_count) + Try::k_number);
        if (sweep().member() == 0 && first_result + (r * groups) < count && (wanted & bit) != 0) {
          results.template emit<Try>(operands, first_result + (r * groups), part, state);
          left_range |= Try::left_range(state) ? bit : 0;
        }
      }
    });
    return left_range;
  }
};

}  // namespace weft::impl::cuda::device
