// Loops over dense blocks, compiled for several instruction sets and chosen at run time. The output
// may be the very memory of an input of the same item size.
#pragma once

#include "kernels/cpu/engine/vector_math.hpp"

namespace weft::impl::cpu {

using SelectFunction = void (*)(void* out, const void* condition, const void* a, const void* b,
                                int64_t count);

// Besides the dtypes that an op computes in, a logical one takes any integers.
BlockFunction find_op_function(Op op, DType dtype);
BlockFunction find_cast_function(DType from, DType to);
SelectFunction find_select_function(DType dtype);

}  // namespace weft::impl::cpu
