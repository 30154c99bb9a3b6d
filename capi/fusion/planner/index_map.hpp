// Following a view of a step's output back to the step's inputs.
#pragma once

#include <optional>

#include "capi/fusion/planner/step.hpp"

namespace weft::impl::fusion {

using Views = SmallVector<View, 4>;

// For each place in `shape`, what the step reads to compute the element that `read` has there: one
// view of each input, at the first place along any reduced axes. Nothing if the step does not write
// all of those elements, or if no strides lead to them, as when a broadcast result is flattened.
std::optional<Views> follow(const Step& step, const View& read, const Dims& shape);

}  // namespace weft::impl::fusion
