#include "kernels/cuda/linalg/device/parameters.hpp"
#include "kernels/cuda/linalg/plans.hpp"
#include "kernels/cuda/linalg/tuning.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_mending{
    "kernels/cuda/linalg/device/mending.cuh", "MendingByBlocks", {"run"}};

}  // namespace

KernelPlan plan_mending(DType dtype, const scalar::Mending& mending) {
  KernelPlan plan{{&k_mending, false}, ParameterList(false)};
  plan.spec.types = {{"Element", dtype}};
  plan.spec.block_size = linalg_tuning::k_mending_block_size;
  plan.parameters.add(MendingParameters{mending, {}}, &MendingParameters::room);
  plan.blocks = {std::min(mending.items(), linalg_tuning::k_most_mending_blocks)};
  plan.scratch_bytes = plan.blocks[0] * mending.side * item_size(dtype);
  return plan;
}

}  // namespace weft::impl::cuda
