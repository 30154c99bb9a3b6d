// A reduction is split into groups of neighbouring results. Each group folds its tiles as a tree
// whose form depends only on the task, so the number of threads does not change a bit of the
// result.
#pragma once

#include <bit>
#include <optional>
#include <vector>

#include "kernels/common/tasks/reduce.hpp"
#include "kernels/cpu/engine/block_program.hpp"
#include "kernels/cpu/reduce/fold_functions.hpp"

namespace weft::impl::cpu {

// How a tile's values are shared among the results of a group.
enum class Sharing : uint8_t { by_rows, by_columns, one_result };

struct ReducePlan {
  // The most values, or tiles, that are added one after another to a state. It bounds the
  // rounding error of a sum.
  static constexpr int64_t k_longest_chain = 32;

  using States = std::vector<uint64_t>;

  explicit ReducePlan(const ReduceTask& reduction);

  [[nodiscard]] States make_states(int64_t sets) const { return States(sets * state_words()); }
  [[nodiscard]] int64_t state_words() const {
    return ceil_divide(width * fold.state_size, sizeof(uint64_t));
  }

  [[nodiscard]] DType folded_dtype() const {
    if (task.reports_position()) {
      return DType::int64;
    }
    return (task.fold == Fold::sum ? task.program : values).result_dtype();
  }

  // The most steps that are added one after another.
  [[nodiscard]] int64_t chain_steps() const {
    const int64_t links_per_step = sharing == Sharing::by_columns ? steps.full_tile().size() : 1;
    return std::max<int64_t>(k_longest_chain / links_per_step, 1);
  }
  [[nodiscard]] int64_t tree_depth() const {
    return std::bit_width(static_cast<uint64_t>(ceil_divide(steps.count(), chain_steps()) - 1));
  }

  const ReduceTask& task;
  Program values;  // what is folded
  BlockProgram program;
  FoldFunctions fold;
  const PlainFoldLoops* plain;  // to try first, or null
  Sharing sharing;
  int64_t width;         // of a group
  int unbuffered_input;  // whose columns are folded where they lie, or -1
  TileGrid groups;
  // The reduced axes that tiles step along. If results share a tile, a step covers one axis of it.
  TileGrid steps;
  int64_t parts;
  std::optional<bool> decisive;
};

}  // namespace weft::impl::cpu
