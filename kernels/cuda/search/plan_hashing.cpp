#include <algorithm>

#include "kernels/cuda/index/grouping.hpp"
#include "kernels/cuda/search/device/parameters.hpp"
#include "kernels/cuda/search/plans.hpp"
#include "kernels/cuda/search/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace search_tuning;

constexpr KernelTemplate k_hashing{
    "kernels/cuda/search/device/hashing.cuh", "Hashing", {"sample", "run"}};

// A table holds values for about 3/8 of its slots. If there are so many, evenly spread, a sample
// sees about three quarters of the pairs that match.
int64_t repeats_when_full(int slot_bits) {
  constexpr int64_t k_pairs =
      int64_t{index_tuning::k_sample_slots} * index_tuning::k_sample_slots / 2;
  return std::min<int64_t>((2 * k_pairs) >> slot_bits, k_most_repeated_keys);
}

}  // namespace

KernelPlan plan_hashing(const HashTask& task, const DeviceProperties& device) {
  KernelPlan plan{{&k_hashing, true}, ParameterList(true)};
  plan.spec.block_size = k_hashing_threads;
  plan.spec.settings = {{"lists_slots", task.slots != nullptr ? 1 : 0}};
  plan.spec.types = {{"Key", task.keys.dtype}};
  plan.parameters.add(HashingParameters{.keys = AnyAddress(task.keys.data),
                                        .stride = task.stride,
                                        .length = task.length,
                                        .table = AnyAddress(task.table),
                                        .slot_bits = task.slot_bits,
                                        .slots = AnyAddress(task.slots)});
  plan.parameters.add(
      LocalitySampleParameters{.votes = {}, .most_repeats = repeats_when_full(task.slot_bits)},
      &LocalitySampleParameters::votes);
  plan.scratch_bytes = k_sampling_blocks;
  plan.blocks = {k_sampling_blocks,
                 std::min(ceil_divide(task.length, int64_t{k_hashing_threads} * k_hashing_unroll),
                          k_hashing_blocks * device.compute_units)};
  plan.shared_bytes = {k_sample_shared_bytes};
  return plan;
}

}  // namespace weft::impl::cuda
