// What reductions, scans and segments share: a reduction's meaning, and its dtypes.
#pragma once

#include "capi/ops/reduce/reduce.hpp"
#include "kernels/common/tasks/reduce.hpp"

namespace weft::impl {

// A reduction in terms of the folds that backends have.
struct Folding {
  Fold fold;
  Value value;
  DType result;
  std::optional<double> of_nothing;  // the result for no elements, if there is one
};

void check_options(const ReduceRequest& request);

// check_holds(), if a reduction of up to `length` elements gives a count or a position.
void check_holds_result(const Array* into, Reduction reduction, int64_t length);

Folding plan_folding(Computation& computation, const Value& x, const ReduceRequest& request);

}  // namespace weft::impl
