// A reduction is split into groups of neighbouring results. Each group folds its steps as a tree
// whose form depends only on the fold and the task's model. So neither the number of threads nor
// what is fused with a fold changes a bit of its results.
#pragma once

#include <algorithm>
#include <bit>
#include <optional>

#include "kernels/common/tasks/reduce.hpp"
#include "kernels/cpu/reduce/fold_functions.hpp"
#include "kernels/cpu/reduce/pieces.hpp"

namespace weft::impl::cpu {

// The loops for a `fold` node.
struct FoldPlan {
  FoldPlan(const ReduceTask& task, int fold_node);

  int node;
  Fold fold;
  int values;  // the node that is folded
  DType values_dtype;
  DType folded_dtype;  // of what the loops finish with
  DType result_dtype;
  scalar::FoldTotals totals;
  FoldFunctions full;
  const PlainFoldLoops* plain;  // to try first, or null
  bool rounds;
  // The bool that decides an extreme as soon as it is met, as a true one does for `any`.
  std::optional<bool> decisive;
};

// Cuts the places of a space into ranges. None crosses a multiple of the period.
class Cuts {
 public:
  Cuts() = default;
  Cuts(int64_t places, int64_t period, int64_t longest)
      : period_(period),
        longest_(std::min(longest, period)),
        per_period_(ceil_divide(period, longest_)),
        count_(places / period * per_period_) {}

  [[nodiscard]] int64_t count() const { return count_; }
  [[nodiscard]] int64_t longest() const { return longest_; }

  Range operator[](int64_t number) const {
    const int64_t periods = number < per_period_ ? 0 : number / per_period_;
    const int64_t start = (number - (periods * per_period_)) * longest_;
    return {(periods * period_) + start, std::min(longest_, period_ - start)};
  }

  friend bool operator==(const Cuts&, const Cuts&) = default;

 private:
  int64_t period_ = 1;
  int64_t longest_ = 1;
  int64_t per_period_ = 1;
  int64_t count_ = 1;
};

// How a step's values are shared among the results of a group.
enum class Sharing : uint8_t { by_rows, by_columns, one_result };

struct FoldOrder {
  // The most values, or steps, that are added one after another to a state. It bounds the rounding
  // error of a sum.
  static constexpr int64_t k_longest_chain = 32;

  // The one that the model sets, which a fold that rounds must have.
  static FoldOrder of_model(const ReduceTask& task, const FoldPlan& fold);
  // One that suits all operands, and a program with room for `capacity` values.
  static FoldOrder of_operands(const ReduceTask& task, int64_t capacity, int state_size);

  // The most results in a group.
  [[nodiscard]] int64_t width() const { return groups.longest(); }
  // The most steps that are added one after another.
  [[nodiscard]] int64_t chain_steps() const {
    const int64_t links_per_step = sharing == Sharing::by_columns ? steps.longest() : 1;
    return std::max<int64_t>(k_longest_chain / links_per_step, 1);
  }
  [[nodiscard]] int tree_depth() const {
    return static_cast<int>(
        std::bit_width(static_cast<uint64_t>(ceil_divide(steps.count(), chain_steps()) - 1)));
  }

  friend bool operator==(const FoldOrder&, const FoldOrder&) = default;

  Sharing sharing = Sharing::one_result;
  Cuts groups;        // of the kept axes
  Cuts steps;         // of the reduced axes
  int64_t parts = 1;  // of a group, which threads may take
};

}  // namespace weft::impl::cpu
