// What reductions, scans and segments share: a reduction's meaning, and its dtypes.
#pragma once

#include "capi/ops/reduce.hpp"

namespace weft::impl {

// A reduction in terms of the folds that backends have.
struct Folding {
  Fold fold;
  Value value;
  DType result;
  std::optional<double> of_nothing;  // the result for no elements, if there is one
};

void check_options(const ReduceRequest& request);

Folding plan_folding(Computation& computation, const Value& x, const ReduceRequest& request);

}  // namespace weft::impl
