// The dtypes of a scatter's values, and of what it makes of them.
#pragma once

#include <optional>

#include "capi/runtime/array.hpp"
#include "kernels/scalar/combine.hpp"

namespace weft::impl {

// An array or a scalar, as an array that does not overlap `into`.
Array values_to_scatter(Combine how, const Array& values, const Array& into);

// ScatterTask::promoted. There is none where casting the values first gives the same result.
std::optional<DType> promoted_for_scatter(Combine how, DType values, DType table);

}  // namespace weft::impl
