// Cuts the program of a staged task at its folds. Each stage computes what the folds before it
// allow: first the nodes that have one value a row, then the others, and then it folds. What a
// later program needs is held in a buffer, which that reads as one more operand.
#pragma once

#include <vector>

#include "kernels/cpu/engine/interleaving.hpp"
#include "kernels/cpu/reduce/fold_plan.hpp"

namespace weft::impl::cpu {

struct StagePlan {
  explicit StagePlan(const ReduceTask& reduction);

  struct Held {
    DType dtype;
    bool is_per_row;
  };

  // A program, and where its results go.
  struct Sweep {
    bool is_per_row;
    Program program;
    OperandNumbers outputs;      // for the first results
    SmallVector<int, 8> held{};  // for the others
  };

  struct Folding {
    FoldPlan fold;
    FoldOrder order;
    int values;  // held
    int results;
  };

  struct Stage {
    std::vector<Sweep> sweeps;
    std::vector<Folding> foldings;
  };

  [[nodiscard]] int operand_of(int held_number) const { return task.operands.size() + held_number; }

  const ReduceTask& task;
  std::vector<Held> held;
  // Only the last writes outputs, which may be inputs of the others.
  std::vector<Stage> stages;
};

}  // namespace weft::impl::cpu
