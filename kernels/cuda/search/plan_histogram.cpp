#include <algorithm>
#include <bit>

#include "kernels/cuda/row_layout.hpp"
#include "kernels/cuda/search/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_histogram{"histogram", "Histogram", {"run"}};

constexpr int k_threads = 1024;
constexpr int k_cache_slots = 2048;
// More copies of the bins are made only while they fit in this.
constexpr int64_t k_copies_bytes = 72 << 10;
constexpr int64_t k_least_uncrowded_copies = 8;
// A block counts in 32 bits.
constexpr int64_t k_most_block_samples = int64_t{1} << 30U;

DType amount_dtype(const HistogramTask& task) {
  if (!task.is_weighted()) {
    return DType::uint32;
  }
  return task.tally == Tally::float_weights ? DType::float64 : DType::uint64;
}

// How a block uses its shared memory: see kernels/cuda/device/tallies.cuh.
struct SharedUse {
  bool holds_all_bins;
  int64_t copies;
  int64_t bytes;
};

SharedUse choose_shared_use(const HistogramTask& task, int64_t available) {
  if (task.tally == Tally::presence) {
    const int64_t bytes = ceil_divide(task.bins, 32) * 4;
    return {bytes <= available, 1, bytes <= available ? bytes : 0};
  }
  const int64_t size = item_size(amount_dtype(task));
  const int64_t copy_bytes = (task.bins + 1) * size;
  if (copy_bytes > available) {
    return {false, 1, k_cache_slots * (size + 4)};
  }
  // Weights are added by exchanges, so for them it also pays to keep warps apart.
  const int64_t most_copies = task.is_weighted() ? 128 : 32;
  const uint64_t fitting =
      std::clamp<int64_t>(std::min(k_copies_bytes, available) / copy_bytes, 1, most_copies);
  const auto copies = static_cast<int64_t>(std::bit_floor(fitting));
  return {true, copies, copies * copy_bytes};
}

}  // namespace

KernelPlan plan_histogram(const HistogramTask& task, const DeviceProperties& device) {
  const ElementwiseTask& samples = task.samples;
  const RowLayout layout(
      {samples.operands, samples.space, nullptr, 0, true, task.is_weighted() ? 4 : 16});
  const int unroll = std::clamp((task.is_weighted() ? 8 : 16) / layout.width, 1, 4);
  const SharedUse shared = choose_shared_use(task, static_cast<int64_t>(device.local_mem_size));
  const bool wide_index = needs_wide_index(samples.space);

  KernelPlan plan{{&k_histogram, wide_index, &samples.program, samples.operands.data()},
                  Parameters(wide_index)};
  plan.spec.block_size = k_threads;
  plan.spec.settings = {{"binning", static_cast<int>(task.binning)},
                        {"tally", static_cast<int>(task.tally)},
                        {"weighted", task.is_weighted() ? 1 : 0},
                        {"fits_shared", shared.holds_all_bins ? 1 : 0},
                        {"is_crowded", shared.copies < k_least_uncrowded_copies ? 1 : 0},
                        {"cache_slots", k_cache_slots},
                        {"unroll", unroll}};
  plan.spec.types = {{"Bin", task.bins <= INT32_MAX ? DType::int32 : DType::int64},
                     {"Weight", samples.operands.back().dtype},
                     {"Amount", amount_dtype(task)},
                     {"Total", total_dtype(task.tally)}};
  layout.add_to(plan.spec);

  Parameters& parameters = plan.parameters;
  parameters.add_operands(samples.program, samples.operands);
  layout.add_to(parameters);
  parameters.add_address(task.edges);
  parameters.add(std::bit_cast<int64_t>(task.spacing.scale));
  parameters.add(std::bit_cast<int64_t>(task.spacing.margin));
  parameters.add_address(task.totals);
  parameters.add(task.bins);
  parameters.add(shared.copies);

  const int64_t resident = int64_t{device.compute_units} * (shared.bytes <= k_copies_bytes ? 2 : 1);
  const int64_t useful = ceil_divide(layout.packet_count(), int64_t{k_threads} * unroll);
  plan.blocks[0] =
      std::max(std::min(resident, useful), ceil_divide(samples.space.size(), k_most_block_samples));
  plan.shared_bytes[0] = shared.bytes;
  return plan;
}

}  // namespace weft::impl::cuda
