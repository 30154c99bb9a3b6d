#include "kernels/cpu/reduce/reduce_plan.hpp"

#include "kernels/cpu/reduce/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace reduce_tuning;

bool is_integer_cast(const Program& program, int node) {
  const Node& cast = program.nodes[node];
  return cast.kind == NodeKind::cast && is_integer(cast.dtype) &&
         is_integral(program.nodes[cast.arguments[0]].dtype);
}

bool is_truth_of_bytes(const Program& program, int node) {
  const Node& cast = program.nodes[node];
  return cast.kind == NodeKind::cast && cast.dtype == DType::boolean &&
         program.nodes[cast.arguments[0]].dtype == DType::uint8;
}

// A sum widens narrow integers by itself, far faster than a cast before it does. And the extreme of
// bytes has the truth of the extreme of their truths.
Program without_needless_cast(const ReduceTask& task) {
  Program program = task.program;
  if ((task.fold == Fold::min || task.fold == Fold::max) &&
      is_truth_of_bytes(program, program.results[0]) &&
      task.operands.output().dtype == DType::boolean) {
    program.results = {program.result().arguments[0]};
  }
  // Unsigned integers come to int64 by way of uint64.
  for (int node = program.results[0]; task.fold == Fold::sum && is_integer_cast(program, node);) {
    node = program.nodes[node].arguments[0];
    if (item_size(program.nodes[node].dtype) < item_size(DType::int64)) {
      program.results = {node};
      break;
    }
  }
  return program;
}

Sharing choose_sharing(const ReduceTask& task, int64_t capacity) {
  const bool has_tiny_rows = task.reduced.rank() == 1 &&
                             task.reduced.size() <= k_longest_transposed_row &&
                             task.kept.shape.back() > task.reduced.size();
  if (task.keeps_innermost() || has_tiny_rows) {
    return Sharing::by_columns;
  }
  const bool has_short_rows =
      task.reduced.rank() == 1 && k_least_rows_in_tile * task.reduced.size() <= capacity;
  return has_short_rows ? Sharing::by_rows : Sharing::one_result;
}

int64_t group_width(const ReduceTask& task, Sharing sharing, int64_t capacity, int state_size) {
  int64_t most = 1;
  if (task.keeps_innermost()) {
    most = state_size > k_widest_cheap_state
               ? capacity / k_rows_per_update
               : std::min(capacity, BlockProgram::k_usual_buffer_bytes / state_size);
  } else if (sharing != Sharing::one_result) {
    most = capacity / task.reduced.size();
  }
  return std::min(most, task.kept.shape.back());
}

// The input whose columns can be folded where they lie, or -1.
int find_unbuffered_input(const ReduceTask& task, const Program& values, int64_t width) {
  const Node& node = values.result();
  if (node.kind != NodeKind::input || !task.keeps_innermost() || width < k_least_unbuffered_width) {
    return -1;
  }
  const int input = node.input;
  return !task.operands[input].is_position() && task.kept.strides[input].back() == 1 ? input : -1;
}

// The bool that decides an extreme as soon as it is met, as a true one does for `any`.
std::optional<bool> decisive_value(const ReduceTask& task) {
  // Steps over several axes need not come in the order of their positions.
  if (task.program.result_dtype() != DType::boolean ||
      (task.reports_position() && task.reduced.rank() > 1)) {
    return std::nullopt;
  }
  return task.fold == Fold::max || task.fold == Fold::argmax;
}

TileGrid line_grid(const IterationSpace& space, int64_t length) {
  const int64_t columns = std::min(length, space.shape.back());
  return {space, columns, columns};
}

}  // namespace

ReducePlan::ReducePlan(const ReduceTask& reduction)
    : task(reduction),
      values(without_needless_cast(task)),
      program(values, task.operands),
      fold(find_fold_functions(task.fold, values.result_dtype(), task.skip_nan)),
      plain(fold.plain != nullptr && task.reduced.size() <= fold.plain->longest ? fold.plain
                                                                                : nullptr),
      sharing(choose_sharing(task, program.capacity())),
      width(group_width(task, sharing, program.capacity(),
                        plain != nullptr ? plain->state_size : fold.state_size)),
      unbuffered_input(find_unbuffered_input(task, values, width)),
      groups(line_grid(task.kept, width)),
      steps(sharing == Sharing::one_result
                ? TileGrid(task.reduced, program.capacity(), program.capacity())
                : line_grid(task.reduced, std::max(program.capacity() / width,
                                                   unbuffered_input >= 0 ? k_longest_chain : 1))),
      decisive(decisive_value(task)) {
  const int64_t length = task.reduced.size();
  const int64_t affordable = std::min(length / (k_input_per_state_byte * fold.state_size),
                                      length * width / k_parallel_grain);
  parts =
      std::clamp<int64_t>(std::min(k_least_jobs / groups.count(), affordable), 1, steps.count());
}

}  // namespace weft::impl::cpu
