#include <algorithm>
#include <bit>

#include "kernels/cuda/elementwise/row_layout.hpp"
#include "kernels/cuda/index/grouping.hpp"
#include "kernels/cuda/search/device/parameters.hpp"
#include "kernels/cuda/search/plans.hpp"
#include "kernels/cuda/search/tuning.hpp"

namespace weft::impl::cuda {
namespace {

using namespace search_tuning;

constexpr KernelTemplate k_histogram{
    "kernels/cuda/search/device/histogram.cuh", "Histogram", {"build_guide", "run", "spread_bits"}};
constexpr KernelTemplate k_grouped_histogram{"kernels/cuda/search/device/grouped_histogram.cuh",
                                             "GroupedHistogram",
                                             {"sample", "group", "count"}};
constexpr KernelTemplate k_large_weights{
    "kernels/cuda/search/device/large_weights.cuh", "LargeWeights", {"run"}};

// A block counts in 32 bits.
constexpr int64_t k_most_block_samples = int64_t{1} << 30U;

DType amount_dtype(const HistogramTask& task) {
  if (!task.is_weighted()) {
    return DType::uint32;
  }
  return task.tally == Tally::float_weights ? DType::float64 : DType::uint64;
}

// How a block uses its shared memory: see kernels/cuda/search/device/tallies.cuh.
struct SharedUse {
  bool holds_all_bins;
  int64_t copies;
  int64_t bytes;
};

SharedUse choose_shared_use(const HistogramTask& task, int64_t available) {
  if (task.tally == Tally::presence) {
    const int64_t bytes = (ceil_divide(task.bins, 32) + 1) * k_word_bytes;
    return {bytes <= available, 1, bytes <= available ? bytes : 0};
  }
  const int64_t size = item_size(amount_dtype(task));
  const int64_t copy_bytes = (task.bins + 1) * size;
  if (copy_bytes > available) {
    return {false, 1, k_cache_slots * (size + k_word_bytes)};
  }
  const int64_t most_copies = task.is_weighted() ? k_most_weighted_copies : k_most_copies;
  const uint64_t fitting =
      std::clamp<int64_t>(std::min(k_copies_bytes, available) / copy_bytes, 1, most_copies);
  const auto copies = static_cast<int64_t>(std::bit_floor(fitting));
  return {true, copies, copies * copy_bytes};
}

class HistogramPlanner {
 public:
  HistogramPlanner(const HistogramTask& task, const DeviceProperties& device,
                   LargeValueMemory large)
      : task_(task),
        device_(device),
        large_(large),
        layout_({task.samples.operands, task.samples.space, nullptr, 0, true,
                 task.is_weighted() ? k_most_weighted_packet_samples : k_most_packet_samples}),
        shared_(choose_shared_use(task, static_cast<int64_t>(device.local_mem_size))) {}

  KernelPlans plan(ScratchLayout* scratch) {
    const bool has_many = scratch != nullptr && size() / k_least_samples_per_bin >= task_.bins;
    std::optional<RangeRounds> rounds;
    if (has_many && size() >= k_least_grouped_samples && task_.tally == Tally::count &&
        !shared_.holds_all_bins && task_.bins <= RangeRounds::k_most_slots) {
      rounds.emplace(layout_.packet_count() * layout_.width, task_.bins, device_.compute_units,
                     *scratch);
      votes_ = rounds->votes();
    }
    if (gathers_bits() && scratch != nullptr) {
      bits_ = scratch->take_zeroed(shared_.bytes);
    } else if (gathers_bits()) {
      shared_ = choose_shared_use(task_, 0);
    }
    if (has_many && size() >= k_least_guided_samples && task_.binning == Binning::edges &&
        task_.bins >= k_least_guided_bins) {
      guide_cells_ = std::clamp(
          task_.bins <= k_most_cached_bins ? task_.bins : k_cells_per_uncached_bin * task_.bins,
          k_least_guide_cells, k_most_guide_cells);
      guide_ = scratch->take((guide_cells_ + 1) * item_size(bin_dtype()));
    }

    KernelPlans plans{plan_tallies()};
    if (rounds) {
      // The sample of locality needs the guide, and the tallies need that sample.
      KernelPlan tallies = plans[0];
      plans[0].blocks[1] = tallies.blocks[0] = 0;
      add_grouped(plans, *rounds);
      plans.push_back(tallies);
    }
    return plans;
  }

  [[nodiscard]] KernelPlan plan_large_weights() const {
    KernelPlan plan = plan_samples(k_large_weights, 1, RangeGuard::none);
    plan.parameters.add(LargeWeightsParameters{.totals = AnyAddress(task_.totals)});
    add_large_value_adder(plan, LargeValueStep(task_), large_,
                          ceil_divide(layout_.packet_count(), k_block_size), device_);
    return plan;
  }

 private:
  [[nodiscard]] int64_t size() const { return task_.samples.space.size(); }
  [[nodiscard]] bool gathers_bits() const {
    return task_.tally == Tally::presence && shared_.holds_all_bins;
  }
  [[nodiscard]] DType bin_dtype() const {
    return task_.bins <= INT32_MAX ? DType::int32 : DType::int64;
  }

  // A plan whose parameters so far are SampleBins.
  [[nodiscard]] KernelPlan plan_samples(const KernelTemplate& kernel, int unroll,
                                        RangeGuard guard) const {
    const ElementwiseTask& samples = task_.samples;
    const bool wide_index = needs_wide_index(samples.space);
    KernelPlan plan{{&kernel, wide_index, &samples.program, &samples.operands},
                    ParameterList(wide_index)};
    const bool computes_edges = task_.spacing.step != 0 && task_.bins >= k_least_computed_edges;
    const bool tries_nearest_edge = computes_edges &&
                                    task_.spacing.margin >= k_least_nearest_edge_margin &&
                                    task_.spacing.margin <= k_most_nearest_edge_margin;
    plan.spec.settings = {{"binning", static_cast<int>(task_.binning)},
                          {"weighted", task_.is_weighted() ? 1 : 0},
                          {"guided", guide_cells_ > 0 ? 1 : 0},
                          {"computes_edges", computes_edges ? 1 : 0},
                          {"tries_nearest_edge", tries_nearest_edge ? 1 : 0},
                          {"all_have_bins", task_.all_have_bins ? 1 : 0},
                          {"range_guard", static_cast<int>(guard)},
                          {"unroll", unroll}};
    plan.spec.types = {{"Bin", bin_dtype()},
                       {"Weight", samples.operands.auxiliary().dtype},
                       {"Amount", amount_dtype(task_)}};
    layout_.add_to(plan.spec);

    ParameterList& parameters = plan.parameters;
    parameters.add_operands(samples.program, samples.operands);
    layout_.add_to(parameters);
    parameters.add(SampleBinsParameters{.bins = task_.bins,
                                        .edges = AnyAddress(task_.edges),
                                        .spacing = task_.spacing,
                                        .guide = guide_,
                                        .guide_cells = guide_cells_,
                                        .report = task_.report});
    if (guard == RangeGuard::set_aside) {
      add_large_value_filter(plan, task_, DType::float64, large_);
    }
    return plan;
  }

  [[nodiscard]] KernelPlan plan_tallies() const {
    const int unroll = std::clamp(
        (task_.is_weighted() ? k_weighted_thread_samples : k_thread_samples) / layout_.width, 1,
        k_most_histogram_unroll);
    KernelPlan plan = plan_samples(k_histogram, unroll, range_guard(task_));
    plan.spec.block_size = k_histogram_threads;
    plan.spec.settings.push_back({"tally", static_cast<int>(task_.tally)});
    plan.spec.settings.push_back({"fits_shared", shared_.holds_all_bins ? 1 : 0});
    plan.spec.settings.push_back(
        {"is_contended", shared_.copies < k_least_uncontended_copies ? 1 : 0});
    plan.spec.types.push_back({"Total", total_dtype(task_.tally)});
    plan.parameters.add(TallyParameters{.totals = AnyAddress(task_.totals),
                                        .bins = task_.bins,
                                        .copies = shared_.copies,
                                        .bits = bits_});
    plan.parameters.add(LocalitySampleParameters{.votes = votes_, .most_repeats = 0});

    const int64_t resident =
        int64_t{device_.compute_units} * (shared_.bytes <= k_copies_bytes ? k_histogram_blocks : 1);
    const int64_t useful =
        ceil_divide(layout_.packet_count(), int64_t{k_histogram_threads} * unroll);
    plan.blocks = {guide_cells_ > 0 ? ceil_divide(guide_cells_ + 1, k_histogram_threads) : 0,
                   std::max(std::min(resident, useful), ceil_divide(size(), k_most_block_samples)),
                   gathers_bits() ? ceil_divide(task_.bins, k_histogram_threads) : 0};
    plan.shared_bytes[1] = shared_.bytes;
    return plan;
  }

  void add_grouped(KernelPlans& plans, const RangeRounds& rounds) const {
    for (int64_t round = 0; round < rounds.count(); ++round) {
      KernelPlan plan =
          plan_samples(k_grouped_histogram, index_tuning::k_range_thread_items / layout_.width,
                       RangeGuard::none);
      rounds.add_to(plan, round, RangeRounds::k_offset_size, k_most_repeated_bins);
      plan.parameters.add(GroupedHistogramParameters{.totals = AnyAddress(task_.totals)});
      plans.push_back(std::move(plan));
    }
  }

  const HistogramTask& task_;
  const DeviceProperties& device_;
  LargeValueMemory large_;
  RowLayout layout_;
  SharedUse shared_;
  AnyAddress bits_;
  AnyAddress votes_;
  AnyAddress guide_;
  int64_t guide_cells_ = 0;
};

}  // namespace

KernelPlans plan_histogram(const HistogramTask& task, const DeviceProperties& device,
                           ScratchLayout* scratch, LargeValueMemory large) {
  return HistogramPlanner(task, device, large).plan(scratch);
}

KernelPlan plan_large_values(const HistogramTask& task, const DeviceProperties& device,
                             LargeValueMemory large) {
  return HistogramPlanner(task, device, large).plan_large_weights();
}

}  // namespace weft::impl::cuda
