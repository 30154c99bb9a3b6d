#pragma once

#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl {

// out[i] = program(x[i], x[i - 1]) along the axis for the left side, or x[i + 1] for the right; the
// element with no such neighbour is copied. The input and the output have one dtype.
struct AdjacentTask {
  Program program;
  Op op = Op::none;  // what the program applies
  Operand input{};
  Operand output{};
  IterationSpace space;  // not collapsed; the input's strides, then the output's
  int axis = 0;          // of extent 2 or more
  bool left = true;

  [[nodiscard]] bool in_place() const { return input.data == output.data; }

  // The work as two elementwise tasks. In place, the first breaks the rule on overlap.
  [[nodiscard]] ElementwiseTask pairs() const;
  [[nodiscard]] ElementwiseTask unpaired_edge() const;
};

}  // namespace weft::impl
