// The work that a backend is given: checked, not empty, and free of handles. A task's output
// overlaps an input only by being exactly the same elements.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/common/iteration_space.hpp"
#include "kernels/common/program.hpp"

namespace weft::impl {

struct Operand {
  // Element (0, ..., 0). An input without data is an int64 whose value is its own offset.
  std::byte* data;
  DType dtype;

  [[nodiscard]] bool is_position() const { return data == nullptr; }
  void advance(int64_t elements) { data += elements * item_size(dtype); }
};

// The program's inputs, then the output.
using Operands = SmallVector<Operand, 8>;

struct ElementwiseTask {
  Program program;
  Operands operands;
  IterationSpace space;

  [[nodiscard]] int input_count() const { return operands.size() - 1; }

  // Puts the space in the form that backends expect: the output's memory order, collapsed.
  void normalize();

  // An axis, not the last, along which some input lies much more densely than along the last; or
  // -1. Such a task is best walked in tiles over the two.
  [[nodiscard]] int transposed_axis() const;
  [[nodiscard]] bool is_transposed_along(int input, int axis) const;
};

// Each is the class of that name in kernels/scalar/folds.hpp.
enum class Fold : uint8_t { sum, prod, min, max, mean, var, std, argmin, argmax };

// Folds the program's values. The output is the fold's result, cast to the output's dtype.
struct ReduceTask {
  Program program;
  Operands operands;
  IterationSpace kept;     // the last strides are the output's
  IterationSpace reduced;  // the last strides give the position that arg folds report
  Fold fold = Fold::sum;
  bool skip_nan = false;  // only for floats
  double correction = 0;
  int lead = 0;  // the input whose memory order the spaces are in

  [[nodiscard]] int input_count() const { return operands.size() - 1; }
  [[nodiscard]] bool reports_position() const {
    return fold == Fold::argmin || fold == Fold::argmax;
  }

  void normalize();

  // Whether neighbours in memory belong to different results, as in a sum of each column.
  [[nodiscard]] bool keeps_innermost() const;
};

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
