#include "kernels/cuda/sort/plans.hpp"
#include "kernels/cuda/sort/selection.hpp"

namespace weft::impl::cuda {
namespace {

constexpr KernelTemplate k_select_top{
    "kernels/cuda/sort/device/select_top.cuh",
    "SelectTop",
    {"find_lows", "count_digit", "pick", "tally", "list_positions"}};

constexpr int k_tally_bytes = 16;

// Listing the chunks that matter pays for its launches from so many bytes, in rows of so many
// chunks, if it can leave out most.
constexpr int64_t k_least_listed_bytes = int64_t{1} << 27U;
constexpr int64_t k_least_chunks_to_list = 2048;
constexpr int64_t k_least_chunks_per_listed = 4;

// One run of SelectTop over `chunks` of each row.
class TopSearch {
 public:
  TopSearch(const SortTask& task, const Selection& selection, int64_t chunks,
            ScratchLayout& scratch)
      : task_(task),
        sharing_(selection.sharing(chunks, 1)),
        searches_(scratch.take_zeroed(selection.searches_nbytes())),
        block_tallies_(scratch.take_zeroed(blocks() * k_tally_bytes)) {}

  // Addresses, as in kernels/cuda/sort/device/select_top.cuh.
  struct Lists {
    int64_t lows = 0;
    int64_t listed = 0;
    int64_t positions = 0;
  };

  void add_to(KernelPlans& plans, const Selection& selection, Lists lists,
              ScratchLayout& scratch) const {
    KernelPlan plan = start(selection, sharing_, lists,
                            scratch.take(blocks() * k_selecting_warps * k_tally_bytes));
    plan.blocks = {0, blocks(), task_.rows};
    selection.add_rounds(plans, plan);
    plans.back().blocks = {0, blocks(), task_.rows, blocks(), blocks()};
  }

  [[nodiscard]] KernelPlan plan_lows(const Selection& selection, int64_t lows) const {
    const Sharing sharing(selection.chunks(), selection.chunks(), 1);
    KernelPlan plan = start(selection, sharing, {.lows = lows}, 0);
    plan.blocks = {task_.rows * sharing.blocks};
    return plan;
  }

 private:
  [[nodiscard]] int64_t blocks() const { return task_.rows * sharing_.blocks; }

  [[nodiscard]] KernelPlan start(const Selection& selection, Sharing sharing, Lists lists,
                                 int64_t warp_tallies) const {
    KernelPlan plan = selection.start_plan(k_select_top, task_.descending, searches_, sharing);
    for (const int64_t word :
         {lists.lows, lists.listed, task_.kept, warp_tallies, block_tallies_, lists.positions}) {
      plan.parameters.add(word);
    }
    return plan;
  }

  const SortTask& task_;
  Sharing sharing_;
  int64_t searches_;
  int64_t block_tallies_;
};

}  // namespace

KernelPlans plan_top_selection(const SortTask& task, int64_t* positions, int multiprocessors,
                               ScratchLayout& scratch) {
  const Selection selection(task.input, task.rows, task.length, 1, multiprocessors);
  const int64_t chunks = selection.chunks();
  const int size = item_size(task.input.dtype);
  const auto results = reinterpret_cast<intptr_t>(positions);
  KernelPlans plans;
  if (task.rows * task.length * size < k_least_listed_bytes || chunks < k_least_chunks_to_list ||
      task.kept > chunks / k_least_chunks_per_listed) {
    const TopSearch search(task, selection, chunks, scratch);
    search.add_to(plans, selection,
                  {.lows = scratch.take(task.rows * chunks * size), .positions = results}, scratch);
    return plans;
  }

  // The k lowest elements lie in the k chunks whose own lowest come first.
  const TopSearch among_lows(task, selection, ceil_divide(chunks, k_chunk), scratch);
  const TopSearch among_listed(task, selection, task.kept, scratch);
  const int64_t lows = scratch.take(task.rows * chunks * size);
  const int64_t listed = scratch.take(task.rows * task.kept * 8);
  plans.push_back(among_lows.plan_lows(selection, lows));
  among_lows.add_to(plans, selection.of(lows, chunks), {.positions = listed}, scratch);
  among_listed.add_to(plans, selection, {.listed = listed, .positions = results}, scratch);
  return plans;
}

}  // namespace weft::impl::cuda
