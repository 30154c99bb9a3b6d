// Judging the factors of large matrices, as kernels/scalar/singularity.hpp does those of small.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

// For each member that getrf has packed: 1 if it is singular, NaN if it is not finite, and
// otherwise 0.
Array singularity_of(const Array& packed);

}  // namespace weft::impl
