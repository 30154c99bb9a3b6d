#pragma once

#include "kernels/cpu/engine/vector_math.hpp"

namespace weft::impl::cpu {

// A quicker form of an op, for blocks whose second operand has one value; or else null.
BlockFunction find_uniform_function(Op op, DType dtype);

}  // namespace weft::impl::cpu
