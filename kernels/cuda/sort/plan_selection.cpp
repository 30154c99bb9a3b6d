#include <algorithm>
#include <bit>

#include "kernels/cuda/sort/plans.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_select_top{
    "select_top", "SelectTop", {"count_digit", "pick", "tally", "list_positions"}};
constexpr KernelTemplate k_select_quantiles{
    "quantiles", "SelectQuantiles", {"count_digit", "pick", "interpolate"}};
constexpr KernelTemplate k_read_quantiles{"quantiles", "ReadQuantiles", {"run"}};

constexpr int64_t k_blocks_per_multiprocessor = 12;
constexpr int k_chunk = 512;
constexpr int k_warps = k_block_size / 32;
constexpr int k_tally_bytes = 16;

// Wide digits save a round, and are worth their many bins only in a long row.
constexpr int64_t k_least_for_wide_digits = int64_t{1} << 18U;

// The part of a plan that RadixSelect of kernels/cuda/device/radix_select.cuh takes.
class Selection {
 public:
  Selection(Operand input, int64_t rows, int64_t length, int ranks, int multiprocessors)
      : input_(input), rows_(rows), length_(length), ranks_(ranks) {
    // The bins of all ranks take at most 32 KiB of shared memory.
    const int widest_digit = ranks <= 4 ? 11 : 9;
    digit_bits_ =
        length >= k_least_for_wide_digits && item_size(input.dtype) > 2 ? widest_digit : 8;
    const int64_t wanted_blocks = ceil_divide(k_blocks_per_multiprocessor * multiprocessors, rows);
    span_ = std::max<int64_t>(ceil_divide(chunks(), wanted_blocks * k_warps), 2);
  }

  [[nodiscard]] int64_t chunks() const { return ceil_divide(length_, k_chunk); }
  [[nodiscard]] int64_t blocks() const { return rows_ * blocks_per_row(); }
  [[nodiscard]] int search_bytes() const {
    return 8 * ((ranks_ << digit_bits_) + (2 * ranks_) + 1);
  }

  // Without `chunk_lows` the search reads every chunk.
  [[nodiscard]] KernelPlan start_plan(const KernelTemplate& kernel, bool descending,
                                      int64_t searches, std::optional<int64_t> chunk_lows) {
    KernelPlan plan{{&kernel, false}, Parameters(false)};
    plan.spec.types = {{"Element", input_.dtype}};
    plan.spec.settings = {{"descending", descending ? 1 : 0},
                          {"prunes", chunk_lows ? 1 : 0},
                          {"ranks", ranks_},
                          {"digit_bits", digit_bits_},
                          {"chunk", k_chunk},
                          {"search_bytes", search_bytes()}};
    plan.parameters.add_address(input_.data);
    plan.parameters.add(length_);
    plan.parameters.add(searches);
    plan.parameters.add(chunk_lows.value_or(0));
    plan.parameters.add_narrow_divisor(blocks_per_row());
    plan.parameters.add(span_);
    round_word_ = plan.parameters.words().size();
    plan.parameters.add(0);
    plan.blocks = {blocks(), rows_};
    return plan;
  }

  // The plan once for each digit.
  [[nodiscard]] KernelPlans rounds_of(const KernelPlan& plan) const {
    KernelPlans plans(ceil_divide(int64_t{8} * item_size(input_.dtype), digit_bits_), plan);
    for (size_t round = 0; round < plans.size(); ++round) {
      plans[round].parameters.words()[round_word_] = round;
    }
    return plans;
  }

 private:
  [[nodiscard]] int64_t blocks_per_row() const { return ceil_divide(chunks(), span_ * k_warps); }

  Operand input_;
  int64_t rows_;
  int64_t length_;
  int ranks_;
  int digit_bits_ = 0;
  int64_t span_ = 0;
  int round_word_ = 0;
};

void add_quantiles_and_output(KernelPlan& plan, const QuantileTask& task) {
  plan.spec.types.push_back({"Result", task.output.dtype});
  using Words = std::array<int64_t, sizeof(scalar::Quantiles) / 8>;
  for (const int64_t word : std::bit_cast<Words>(task.quantiles)) {
    plan.parameters.add(word);
  }
  plan.parameters.add_address(task.output.data);
  plan.parameters.add(task.output_pitch);
}

}  // namespace

KernelPlans plan_top_selection(const SortTask& task, int64_t* positions, int multiprocessors,
                               ScratchLayout& scratch) {
  Selection selection(task.input, task.rows, task.length, 1, multiprocessors);
  const int64_t searches = scratch.take_zeroed(task.rows * selection.search_bytes());
  const int64_t block_tallies = scratch.take_zeroed(selection.blocks() * k_tally_bytes);
  const int64_t chunk_lows =
      scratch.take(task.rows * selection.chunks() * item_size(task.input.dtype));
  KernelPlan plan = selection.start_plan(k_select_top, task.descending, searches, chunk_lows);
  plan.parameters.add(task.kept);
  plan.parameters.add(scratch.take(selection.blocks() * k_warps * k_tally_bytes));
  plan.parameters.add(block_tallies);
  plan.parameters.add_address(positions);
  KernelPlans plans = selection.rounds_of(plan);
  plans.back().blocks = {selection.blocks(), task.rows, selection.blocks(), selection.blocks()};
  return plans;
}

KernelPlans plan_quantile_selection(const QuantileTask& task, int multiprocessors,
                                    ScratchLayout& scratch) {
  const auto ranks =
      static_cast<int>(2 * std::bit_ceil(static_cast<unsigned>(task.quantiles.count)));
  Selection selection(task.input, task.rows, task.length(), ranks, multiprocessors);
  const int64_t searches = scratch.take_zeroed(task.rows * selection.search_bytes());
  KernelPlan plan = selection.start_plan(k_select_quantiles, false, searches, std::nullopt);
  add_quantiles_and_output(plan, task);
  KernelPlans plans = selection.rounds_of(plan);
  plans.back().blocks = {selection.blocks(), task.rows, task.rows};
  return plans;
}

KernelPlan plan_sorted_quantiles(const QuantileTask& task) {
  KernelPlan plan{{&k_read_quantiles, false}, Parameters(false)};
  plan.spec.types = {{"Element", task.input.dtype}};
  plan.parameters.add_address(task.input.data);
  plan.parameters.add(task.rows);
  add_quantiles_and_output(plan, task);
  plan.blocks = {ceil_divide(task.rows, k_block_size)};
  return plan;
}

}  // namespace weft::impl::cuda
