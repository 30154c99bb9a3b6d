#include "kernels/cuda/index/plans.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_join{"kernels/cuda/index/device/join.cuh", "Join", {"run"}};

}  // namespace

KernelPlan plan_join(std::span<const JoinTask::Piece> pieces) {
  JoinParameters parameters{};
  int64_t blocks = 0;
  for (const auto& [source, target, nbytes] : pieces) {
    blocks += ceil_divide(nbytes, index_tuning::k_joined_block_bytes);
    parameters.pieces[parameters.count++] = {AnyAddress(source), AnyAddress(target), nbytes,
                                             blocks};
  }
  KernelPlan plan{{&k_join, true}, ParameterList(true)};
  plan.parameters.add(parameters);
  plan.blocks = {blocks};
  return plan;
}

}  // namespace weft::impl::cuda
