#include "kernels/cuda/sort/plans.hpp"
#include "kernels/cuda/sort/selection.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_select_quantiles{"kernels/cuda/sort/device/quantiles.cuh",
                                            "SelectQuantiles",
                                            {"count_digit", "pick", "interpolate"}};
constexpr KernelTemplate k_quantile_sieve{
    "kernels/cuda/sort/device/sampled_quantile.cuh",
    "QuantileSieve",
    {"poll", "choose_bounds", "sift", "count_digit", "pick", "interpolate"}};
constexpr KernelTemplate k_read_quantiles{
    "kernels/cuda/sort/device/quantiles.cuh", "ReadQuantiles", {"run"}};

// Enough chunks for a warp that its block's counts are worth adding up.
constexpr int64_t k_least_span = 2;

// A sieve pays for its launches in a row of so many bytes.
constexpr int64_t k_least_sifted_bytes = int64_t{1} << 26U;
// About one element in 160 is kept, and there is room for half as many again.
constexpr int64_t k_elements_per_kept = 108;
constexpr int64_t k_sifting_blocks = 4;  // for each multiprocessor; more crowd out its cache

// As in kernels/cuda/sort/device/sampled_quantile.cuh and range_filter.cuh.
constexpr int k_polls = 128;
constexpr int k_poll_items = 16;
constexpr int k_sieve_bytes = 56;
constexpr int k_note_bytes = 128;

void add_quantiles_and_output(KernelPlan& plan, const QuantileTask& task) {
  plan.spec.types.push_back({"Result", task.output.dtype});
  using Words = std::array<int64_t, sizeof(scalar::Quantiles) / 8>;
  for (const int64_t word : std::bit_cast<Words>(task.quantiles)) {
    plan.parameters.add(word);
  }
  plan.parameters.add_address(task.output.data);
  plan.parameters.add(task.output_pitch);
}

// Each quantile takes a pass, where a radix selection of all takes about one for each byte.
KernelPlans plan_sieves(const QuantileTask& task, int multiprocessors, ScratchLayout& scratch) {
  const Selection selection(task.input, task.rows, task.length(), 2, multiprocessors);
  const int64_t count = task.quantiles.count;
  const int64_t searches = scratch.take_zeroed(count * selection.searches_nbytes());
  const int64_t sieves = scratch.take_zeroed(count * task.rows * k_sieve_bytes);
  const int64_t polled = scratch.take(task.rows * 2 * k_polls * 8);
  const int64_t capacity = task.length() / k_elements_per_kept;
  const int64_t kept = scratch.take(task.rows * capacity * item_size(task.input.dtype));
  const Sharing sharing = selection.sharing(selection.chunks(), k_least_span, k_sifting_blocks);
  const Sharing of_kept(ceil_divide(capacity, k_chunk), sharing.blocks, k_least_span);
  const int64_t blocks = task.rows * sharing.blocks;

  KernelPlans plans;
  for (int64_t which = 0; which < count; ++which) {
    QuantileTask one = task;
    one.quantiles.q[0] = task.quantiles.q[which];
    one.quantiles.count = 1;
    one.output.advance(which * task.output_pitch);
    KernelPlan plan = selection.start_plan(
        k_quantile_sieve, false, searches + (which * selection.searches_nbytes()), sharing);
    plan.spec.settings.push_back({"polls", k_polls});
    plan.spec.settings.push_back({"poll_items", k_poll_items});
    plan.spec.settings.push_back({"sieve_bytes", k_sieve_bytes});
    plan.spec.settings.push_back({"note_bytes", k_note_bytes});
    add_quantiles_and_output(plan, one);
    for (const int64_t word :
         {sieves + (which * task.rows * k_sieve_bytes), polled, kept, capacity, of_kept.span}) {
      plan.parameters.add(word);
    }
    plan.shared_bytes[2] = k_note_bytes * k_block_size;
    plan.blocks = {task.rows * k_polls, task.rows, blocks};
    plans.push_back(plan);
    plan.blocks = {0, 0, 0, blocks, task.rows};
    selection.add_rounds(plans, plan);
    plans.back().blocks = {0, 0, 0, blocks, task.rows, task.rows};
  }
  return plans;
}

}  // namespace

KernelPlans plan_quantile_selection(const QuantileTask& task, int multiprocessors,
                                    ScratchLayout& scratch) {
  const int size = item_size(task.input.dtype);
  if (task.length() * size >= k_least_sifted_bytes && task.quantiles.count < size) {
    return plan_sieves(task, multiprocessors, scratch);
  }
  const auto ranks =
      static_cast<int>(2 * std::bit_ceil(static_cast<unsigned>(task.quantiles.count)));
  const Selection selection(task.input, task.rows, task.length(), ranks, multiprocessors);
  const Sharing sharing = selection.sharing(selection.chunks(), k_least_span);
  KernelPlan plan = selection.start_plan(k_select_quantiles, false,
                                         scratch.take_zeroed(selection.searches_nbytes()), sharing);
  add_quantiles_and_output(plan, task);
  plan.blocks = {task.rows * sharing.blocks, task.rows};
  KernelPlans plans;
  selection.add_rounds(plans, plan);
  plans.back().blocks[2] = task.rows;
  return plans;
}

KernelPlan plan_sorted_quantiles(const QuantileTask& task) {
  KernelPlan plan{{&k_read_quantiles, false}, ParameterList(false)};
  plan.spec.types = {{"Element", task.input.dtype}};
  plan.parameters.add_address(task.input.data);
  plan.parameters.add(task.rows);
  add_quantiles_and_output(plan, task);
  plan.blocks = {ceil_divide(task.rows, k_block_size)};
  return plan;
}

}  // namespace weft::impl::cuda
