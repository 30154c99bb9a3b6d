// Looking values up in a sorted array, as search.h describes it.
#pragma once

#include "capi/runtime/array.hpp"
#include "kernels/scalar/binning.hpp"

namespace weft::impl {

// `values` may be a scalar.
Array search_sorted(const Array& sorted, const Array& values, Answer answer, const Array* into);

}  // namespace weft::impl
