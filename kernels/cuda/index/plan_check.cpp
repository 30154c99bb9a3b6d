#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_range_check{
    "kernels/cuda/index/device/range_check.cuh", "RangeCheck", {"run"}};

// Each thread has this much in flight, which keeps the memory busy.
constexpr int k_thread_bytes = 64;
constexpr int k_most_unroll = 16;

}  // namespace

KernelPlan plan_check(const CheckTask& task) {
  const bool wide_index = needs_wide_index(task.space);
  const int unroll = std::min(k_thread_bytes / item_size(task.values.dtype), k_most_unroll);
  KernelPlan plan{{&k_range_check, wide_index}, ParameterList(wide_index)};
  plan.spec.settings = {
      {"unroll", unroll}, {"rank", task.space.rank()}, {"ascends", task.ascends ? 1 : 0}};
  plan.spec.types = {{"Integer", task.values.dtype}};
  plan.parameters.add_walk(task.space);
  plan.parameters.add(task.space.size());
  plan.parameters.add_address(task.values.data);
  plan.parameters.add(task.least);
  plan.parameters.add(task.most);
  plan.parameters.add(task.extent);
  plan.parameters.add_report(task.report);
  plan.blocks = {ceil_divide(task.space.size(), int64_t{unroll} * k_block_size)};
  return plan;
}

}  // namespace weft::impl::cuda
