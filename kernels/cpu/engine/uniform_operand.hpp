#pragma once

#include "kernels/cpu/engine/vector_math.hpp"

namespace weft::impl::cpu {

// A quicker form of an op, for blocks whose second operand has one value; or else null.
BlockFunction find_uniform_function(Op op, DType dtype);

// A form of a simple op that reads only one value, not a NaN, of operand `side`; or else null. It
// saves a buffer, but too little time to be worth checking a block for.
BlockFunction find_scalar_function(Op op, DType dtype, int side);

}  // namespace weft::impl::cpu
