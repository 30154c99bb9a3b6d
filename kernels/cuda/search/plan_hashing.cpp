#include <algorithm>

#include "kernels/cuda/index/grouping.hpp"
#include "kernels/cuda/search/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_hashing{
    "kernels/cuda/search/device/hashing.cuh", "Hashing", {"sample", "run"}};

constexpr int k_threads = 512;
constexpr int k_unroll = 4;
constexpr int64_t k_blocks = 4;  // for each multiprocessor

// A table holds values for about 3/8 of its slots. If there are so many, evenly spread, a poll
// sees about three quarters of the pairs that match.
int64_t repeats_when_full(int slot_bits) {
  constexpr int64_t k_pairs = int64_t{k_poll_slots} * k_poll_slots / 2;
  return std::min<int64_t>((2 * k_pairs) >> slot_bits, k_poll_slots / 8);
}

}  // namespace

KernelPlan plan_hashing(const HashTask& task, const DeviceProperties& device,
                        ScratchLayout& scratch) {
  KernelPlan plan{{&k_hashing, true}, ParameterList(true)};
  plan.spec.block_size = k_threads;
  plan.spec.settings = {{"unroll", k_unroll},
                        {"samples", k_poll_slots / k_threads},
                        {"lists_slots", task.slots != nullptr ? 1 : 0}};
  plan.spec.types = {{"Key", task.keys.dtype}};
  plan.parameters.add_address(task.keys.data);
  plan.parameters.add(task.stride);
  plan.parameters.add(task.length);
  plan.parameters.add_address(task.table);
  plan.parameters.add(task.slot_bits);
  plan.parameters.add_address(task.slots);
  add_repeat_poll(plan.parameters, scratch.take(k_poll_blocks), repeats_when_full(task.slot_bits));
  plan.blocks = {k_poll_blocks, std::min(ceil_divide(task.length, int64_t{k_threads} * k_unroll),
                                         k_blocks * device.compute_units)};
  plan.shared_bytes = {k_poll_shared_bytes};
  return plan;
}

}  // namespace weft::impl::cuda
