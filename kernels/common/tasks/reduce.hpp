#pragma once

#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl {

// Each is the class of that name in kernels/scalar/folds.hpp.
enum class Fold : uint8_t { sum, prod, min, max, mean, var, std, argmin, argmax };

// Folds the program's values. The output is the fold's result, cast to the output's dtype.
struct ReduceTask {
  Program program;
  Operands operands;
  IterationSpace kept;
  IterationSpace reduced;  // the output's strides give the position that arg folds report
  Fold fold = Fold::sum;
  bool skip_nan = false;  // only for floats
  double correction = 0;
  int lead = 0;  // the input whose memory order the spaces are in

  [[nodiscard]] bool reports_position() const {
    return fold == Fold::argmin || fold == Fold::argmax;
  }

  void normalize();

  // Whether neighbours in memory belong to different results, as in a sum of each column.
  [[nodiscard]] bool keeps_innermost() const;
};

}  // namespace weft::impl
