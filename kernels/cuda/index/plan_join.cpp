#include "kernels/cuda/index/plans.hpp"
#include "kernels/cuda/index/tuning.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_join{"kernels/cuda/index/device/join.cuh", "Join", {"run"}};

}  // namespace

KernelPlan plan_join(const JoinTask& task, std::span<const JoinTask::Piece> pieces) {
  JoinParameters parameters{
      .rows = task.rows, .pitch_bytes = task.pitch * task.item_size, .count = 0, .pieces = {}};
  int64_t blocks = 0;
  for (const auto& [source, target, columns] : pieces) {
    const int64_t row_bytes = columns * task.item_size;
    blocks += ceil_divide(task.rows * row_bytes, index_tuning::k_joined_block_bytes);
    parameters.pieces[parameters.count++] = {AnyAddress(source), AnyAddress(target), row_bytes,
                                             blocks};
  }
  KernelPlan plan{{&k_join, true}, ParameterList(true)};
  plan.parameters.add(parameters);
  plan.blocks = {blocks};
  return plan;
}

}  // namespace weft::impl::cuda
