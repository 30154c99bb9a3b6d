// A scatter-add into few slots, by privatisation with no atomics. Each warp adds a fixed share of
// the values to its own copy of the slots in shared memory. The copies are then added up in a fixed
// order.
#pragma once

#include <weft/memory.cuh>

#include "kernels/cuda/device/peers.cuh"
#include "kernels/cuda/index/device/scatter_operands.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct RepeatableSums {
  using Index = typename Config::Index;
  using Value = typename ScatterOperands<Config>::Value;
  using Partial = typename ScatterOperands<Config>::Partial;
  static constexpr int k_threads = Config::k_block_size;
  static constexpr int k_warps = k_threads / k_warp_size;

  ScatterOperands<Config> operands;
  RepeatableSumsParameters parameters;

  WEFT_DEVICE_FUNCTION void add() const {
    const SharedPtr<Partial> copies = dynamic_shared<Partial>();
    const auto span = static_cast<int>(operands.span());
    for (int i = threadIdx.x; i < span * k_warps; i += k_threads) {
      copies[i] = nothing();
    }
    __syncthreads();

    const SharedPtr<Partial> own = copies + (sorting::warp() * span);
    operands.for_each_value([&](Index slot, Value value) {
      // Lanes with no value have all of these bits set, which no slot has.
      const unsigned peers = lanes_alike<Config::k_slot_bits>(slot);
      const Partial sum = sum_of_peers(sorting::k_whole_warp, peers, scalar::widen_narrow(value));
      if (slot >= 0 && is_first_of(peers)) {
        own[slot] += sum;
      }
      __syncwarp();
    });
    __syncthreads();

    for (int slot = threadIdx.x; slot < span; slot += k_threads) {
      Partial total = nothing();
#pragma unroll
      for (int warp = 0; warp < k_warps; ++warp) {
        total += copies[(warp * span) + slot];
      }
      partials()[(blockIdx.x * span) + slot] = total;
    }
  }

  // A warp for each slot.
  WEFT_DEVICE_FUNCTION void merge() const {
    const int slot = (blockIdx.x * k_warps) + sorting::warp();
    if (slot >= operands.span()) {
      return;
    }
    Partial total = nothing();
    for (int block = sorting::lane(); block < parameters.blocks; block += k_warp_size) {
      total += partials()[(block * operands.span()) + slot];
    }
    total = sorting::sum_of_lanes(total);
    if (sorting::lane() == 0) {
      operands.merge(slot, total);
    }
  }

 private:
  WEFT_DEVICE_FUNCTION GlobalPtr<Partial> partials() const {
    return parameters.partials.as<Partial>();
  }
  static WEFT_DEVICE_FUNCTION Partial nothing() { return scalar::neutral<Combine::add, Partial>(); }
};

}  // namespace weft::impl::cuda::device
