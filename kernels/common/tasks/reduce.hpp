#pragma once

#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl {

// Runs a program that has `fold` nodes over the kept and the reduced axes, and stores each result
// in the output of the same number. An output that does not move along the reduced axes takes one
// value for each place in the kept ones. No two outputs overlap.
//
// Its two auxiliary operands are never read. The model stands for the array that the caller
// reduced, which may not exist. The order of a fold that rounds() depends on the fold, its dtypes
// and the model alone: not on the other operands and folds, nor on which axes they keep from being
// joined. So fusing changes no bit. The other's offsets are the positions that arg folds report.
struct ReduceTask {
  // The most values behind each result of a task that is_staged().
  static constexpr int64_t k_longest_staged_row = int64_t{1} << 15U;
  static constexpr int k_most_folds = 8;

  Program program;
  Operands operands;
  IterationSpace kept;
  IterationSpace reduced;

  [[nodiscard]] int model_number() const { return operands.auxiliary_number(); }
  [[nodiscard]] int position_number() const { return operands.auxiliary_number() + 1; }
  [[nodiscard]] const Operand& model() const { return operands[model_number()]; }

  // The nodes.
  [[nodiscard]] SmallVector<int, k_most_folds> folds() const;
  [[nodiscard]] bool rounds() const;
  [[nodiscard]] bool is_per_result(int output) const;

  // Whether folds must be finished before other values are computed or stored, as in a softmax. The
  // model is then row-major along the reduced axes, and only then may an output be an input.
  // Otherwise each fold is one output, the outputs that are per result are folds, and nothing else
  // depends on them.
  [[nodiscard]] bool is_staged() const;

  // Puts the spaces in the model's memory order, collapsed. If no order is owed, the operand with
  // the most bytes becomes the model.
  void normalize();
  // The task as a plan of the order should see it: its only operand is the model, as an input, and
  // axes are joined as far as that allows. It has no program.
  [[nodiscard]] ReduceTask model_alone() const;

  // Whether neighbours in the model belong to different results, as in a sum of each column.
  [[nodiscard]] bool keeps_innermost() const;
};

}  // namespace weft::impl
