// Adds the large values that a scatter has set aside.
#pragma once

#include "kernels/cuda/index/device/scatter_operands.cuh"

namespace weft::impl::cuda::device {

template <class Config>
struct LargeScatter {
  using Index = typename Config::Index;

  ScatterOperands<Config> operands;
  LargeValueAdder<Config::k_block_size> adder;

  WEFT_DEVICE_FUNCTION void run() const {
    adder.add_to(operands.slots(), [&](int64_t part, const auto& visit) {
      const Index last_batch = (operands.locator.count() - 1) / Locator<Config>::k_batch_size;
      for (auto batch = static_cast<Index>(part); batch <= last_batch; batch += gridDim.x) {
        Location<Index> at[Config::k_unroll];
        operands.locator.locate(batch, at);
#pragma unroll
        for (int i = 0; i < Config::k_unroll; ++i) {
          visit(operands.slot_at(at[i]), scalar::cast<double>(operands.value_at(at[i].in_list)));
        }
      }
    });
  }
};

}  // namespace weft::impl::cuda::device
