#include "kernels/cpu/reduce/fold_plan.hpp"

#include "kernels/cpu/engine/fold_dispatch.hpp"
#include "kernels/cpu/engine/simplify.hpp"
#include "kernels/cpu/reduce/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace reduce_tuning;
using engine_tuning::k_usual_buffer_bytes;

std::optional<bool> decisive_value(const ReduceTask& task, const Node& fold) {
  // Steps over several axes need not come in the order of their positions.
  if (task.program.folded_dtype(fold) != DType::boolean ||
      (reports_position(fold.fold) && task.reduced.rank() > 1)) {
    return std::nullopt;
  }
  return fold.fold == Fold::max || fold.fold == Fold::argmax;
}

// Pieces of a row, or else whole rows.
Cuts tiles_of(const Dims& shape, int64_t capacity) {
  const int64_t columns = shape.back();
  if (shape.size() == 1 || columns > capacity) {
    return {element_count(shape), columns, capacity};
  }
  return {element_count(shape), shape[shape.size() - 2] * columns, capacity / columns * columns};
}

FoldOrder order_for(const Dims& kept, const Dims& reduced, bool keeps_innermost, int64_t capacity,
                    int state_size) {
  const int64_t length = element_count(reduced);
  FoldOrder order;
  int64_t widest = 1;
  if (keeps_innermost) {
    order.sharing = Sharing::by_columns;
    widest = state_size > k_widest_cheap_state
                 ? capacity / k_rows_per_update
                 : std::min(capacity, k_usual_buffer_bytes / state_size);
  } else if (reduced.size() == 1 && k_least_rows_in_tile * length <= capacity) {
    order.sharing = Sharing::by_rows;
    widest = capacity / length;
  }
  order.groups = {element_count(kept), kept.back(), widest};

  const int64_t width = order.width();
  if (keeps_innermost) {
    const int64_t least_rows = width >= k_least_wide_group ? FoldOrder::k_longest_chain : 1;
    order.steps = {length, reduced.back(), std::max(capacity / width, least_rows)};
  } else {
    order.steps = tiles_of(reduced, capacity);
  }
  const int64_t affordable =
      std::min(length / k_least_part_length, length * width / k_parallel_grain);
  order.parts = std::clamp<int64_t>(std::min(k_least_jobs / order.groups.count(), affordable), 1,
                                    order.steps.count());
  return order;
}

}  // namespace

FoldPlan::FoldPlan(const ReduceTask& task, int fold_node)
    : node(fold_node),
      fold(task.program.nodes[node].fold),
      values(without_needless_cast(task.program, task.program.nodes[node],
                                   task.program.nodes[node].arguments[0])),
      values_dtype(task.program.nodes[values].dtype),
      folded_dtype(result_dtype_of(fold, values_dtype)),
      result_dtype(task.program.nodes[node].dtype),
      totals{task.reduced.size(), std::bit_cast<double>(low_word(task.program.nodes[node].bits))},
      full(find_fold_functions(fold, values_dtype, task.program.nodes[node].skip_nan)),
      plain(full.plain != nullptr && totals.count <= full.plain->longest ? full.plain : nullptr),
      rounds(impl::rounds(fold, values_dtype)),
      decisive(decisive_value(task, task.program.nodes[node])) {}

FoldOrder FoldOrder::of_model(const ReduceTask& task, const FoldPlan& fold) {
  const int value_size = item_size(fold.values_dtype);
  const int64_t capacity =
      k_usual_buffer_bytes / std::max(value_size, item_size(task.model().dtype));
  // All go as a sum does, whose plain state is one value, so that they can share a pass.
  const auto order_of = [&](const ReduceTask& spaces) {
    return order_for(spaces.kept.shape, spaces.reduced.shape, task.keeps_innermost(), capacity,
                     value_size);
  };
  const bool is_joined = task.kept.rank() == 1 && task.reduced.rank() == 1;
  return is_joined ? order_of(task) : order_of(task.model_alone());
}

FoldOrder FoldOrder::of_operands(const ReduceTask& task, int64_t capacity, int state_size) {
  return order_for(task.kept.shape, task.reduced.shape, task.keeps_innermost(), capacity,
                   state_size);
}

}  // namespace weft::impl::cpu
