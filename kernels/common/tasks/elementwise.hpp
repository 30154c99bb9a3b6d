#pragma once

#include "kernels/common/iteration_space.hpp"
#include "kernels/common/program.hpp"
#include "kernels/common/tasks/operands.hpp"

namespace weft::impl {

// Stores each result of the program in the output of the same number, which has its dtype. No two
// outputs overlap.
struct ElementwiseTask {
  Program program;
  Operands operands;
  IterationSpace space;

  // Puts the space in the form that backends expect: the first output's memory order, collapsed.
  void normalize() { normalize_by(operands.output_number()); }
  void normalize_by(int lead);

  // An axis, not the last, along which some input lies much more densely than along the last; or
  // -1. Such a task is best walked in tiles over the two.
  [[nodiscard]] int transposed_axis() const;
  [[nodiscard]] bool is_transposed_along(int input, int axis) const;
};

}  // namespace weft::impl
