#include "kernels/cuda/scan/scan.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_runs{"runs", "Runs", {"count", "write"}};

}  // namespace

KernelPlan plan_runs(const RunsTask& task) {
  KernelPlan plan{{&k_runs, true}, Parameters(true)};
  plan.spec.settings = {{"tile", RunsTask::k_tile},
                        {"is_bool", task.keys.dtype == DType::boolean ? 1 : 0}};
  plan.spec.types = {{"Key", task.keys.dtype}};
  plan.parameters.add_address(task.keys.data);
  plan.parameters.add(task.stride);
  plan.parameters.add(task.length);
  plan.parameters.add_address(task.tile_counts);
  plan.parameters.add_address(task.offsets);
  plan.parameters.add_address(task.run_keys);
  plan.blocks[task.offsets == nullptr ? 0 : 1] = task.tile_count();
  return plan;
}

}  // namespace weft::impl::cuda
