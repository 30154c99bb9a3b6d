#pragma once

#include "kernels/cpu/engine/vector_math.hpp"

namespace weft::impl::cpu {

// A vector form of floor_divide or remainder for an integer dtype, or else null.
BlockFunction find_integer_division(Op op, DType dtype);

}  // namespace weft::impl::cpu
