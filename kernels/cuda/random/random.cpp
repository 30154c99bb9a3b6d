#include "kernels/cuda/random/random.hpp"

#include <algorithm>

#include "kernels/cuda/random/execute.hpp"

namespace weft::impl::cuda {
namespace {

// In the order of Distribution.
constexpr std::array k_kernels{
    KernelTemplate{
        "kernels/cuda/random/device/random.cuh", "FillUniform", {"reserve", "run", "run_alone"}},
    KernelTemplate{
        "kernels/cuda/random/device/random.cuh", "FillNormal", {"reserve", "run", "run_alone"}},
    KernelTemplate{
        "kernels/cuda/random/device/random.cuh", "FillIntegers", {"reserve", "run", "run_alone"}},
};

// The Philox blocks of one thread, which share the cost of its round keys.
constexpr int k_rounds = 8;

bool takes_wide_stores(const RandomTask& task) {
  const int store_bytes = std::min(task.lanes() * item_size(task.output.dtype), 16);
  return task.is_contiguous() && reinterpret_cast<uintptr_t>(task.output.data) % store_bytes == 0;
}

}  // namespace

KernelPlan plan_random(const RandomTask& task) {
  const bool wide_index = needs_wide_index(task.space);
  KernelPlan plan{{&k_kernels[static_cast<int>(task.draw.distribution)], wide_index},
                  ParameterList(wide_index)};
  // The other loops are long, or limited by memory.
  const int unroll = task.draw.working == DType::float32 ? k_rounds : 1;
  plan.spec.settings = {{"rounds", k_rounds},
                        {"unroll", unroll},
                        {"rank", task.space.rank()},
                        {"aligned", takes_wide_stores(task) ? 1 : 0}};
  plan.spec.types = {{"Output", task.output.dtype}, {"Working", task.draw.working}};

  for (const uint64_t word : {task.seed, task.draw.parameters[0], task.draw.parameters[1]}) {
    plan.parameters.add(static_cast<int64_t>(word));
  }
  plan.parameters.add_address(task.counter);
  plan.parameters.add_address(task.output.data);
  plan.parameters.add_walk(task.space);
  plan.parameters.add(task.space.size());
  plan.parameters.add_address(nullptr);

  const int64_t blocks = ceil_divide(task.block_count(), int64_t{k_rounds} * k_block_size);
  if (blocks == 1) {
    plan.blocks = {0, 0, 1};
  } else {
    plan.blocks = {1, blocks, 0};
    plan.scratch_bytes = sizeof(uint64_t);
  }
  return plan;
}

void execute(const Launcher& launcher, const RandomTask& task) {
  launcher.launch(plan_random(task));
}

}  // namespace weft::impl::cuda
