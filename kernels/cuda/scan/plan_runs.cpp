#include "kernels/cuda/scan/scan.hpp"

#include "kernels/cuda/scan/execute.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_runs{"kernels/cuda/scan/device/runs.cuh", "Runs", {"count", "write"}};
constexpr int k_block_warps = k_block_size / 32;
constexpr int k_packet_bytes = 16;

}  // namespace

KernelPlan plan_runs(const RunsTask& task) {
  const bool is_packed =
      task.stride == 1 && reinterpret_cast<uintptr_t>(task.keys.data) % k_packet_bytes == 0;
  KernelPlan plan{{&k_runs, true}, ParameterList(true)};
  plan.spec.settings = {{"tile", RunsTask::k_tile},
                        {"note_bytes", RunsTask::k_note_bytes},
                        {"is_packed", is_packed ? 1 : 0},
                        {"is_bool", task.keys.dtype == DType::boolean ? 1 : 0}};
  plan.spec.types = {{"Key", task.keys.dtype}};
  plan.parameters.add_address(task.keys.data);
  plan.parameters.add(task.stride);
  plan.parameters.add(task.length);
  plan.parameters.add_address(task.tile_counts);
  plan.parameters.add_address(task.notes);
  plan.parameters.add_address(task.offsets);
  plan.parameters.add_address(task.run_keys);
  plan.blocks[task.offsets == nullptr ? 0 : 1] = ceil_divide(task.tile_count(), k_block_warps);
  return plan;
}

void execute(const Launcher& launcher, const RunsTask& task) {
  launcher.launch(plan_runs(task));
}

}  // namespace weft::impl::cuda
