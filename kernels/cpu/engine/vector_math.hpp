// Vector forms of functions that a compiler does not vectorise by itself, for the instruction set
// of the machine that runs them.
#pragma once

#include <cstdint>

#include "kernels/common/dtype.hpp"
#include "kernels/common/op.hpp"

namespace weft::impl::cpu {

// Computes `count` contiguous elements. The pointers need only an element's alignment, and a
// function of one operand ignores `b`. For an op, `out` may equal `a` or `b`.
using BlockFunction = void (*)(void* out, const void* a, const void* b, int64_t count);

// Null where there is no vector form. A result depends only on its own operands, never on their
// position or neighbours, and is within 4 ulps of the true value.
BlockFunction find_vector_math(Op op, DType dtype);

// Null where there is no vector form. The bits are those of scalar::cast, NaN payloads aside.
BlockFunction find_vector_cast(DType from, DType to);

}  // namespace weft::impl::cpu
