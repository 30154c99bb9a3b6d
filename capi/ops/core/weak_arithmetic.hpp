// Weak scalars behave as Python's numbers do: the host computes with them, and they stay weak.
#pragma once

#include "kernels/common/scalar_value.hpp"

namespace weft::impl {

// The value as a bool, an int64, a uint64 (only above int64's range) or a float64.
ScalarValue as_weak(ScalarValue value);

// Refuses an integer that an integer dtype cannot hold.
ScalarValue convert_weak(ScalarValue value, DType dtype);

// An op of one operand is given it twice. Refuses an integer result that needs more than 64 bits.
ScalarValue evaluate_weak(Op op, ScalarValue a, ScalarValue b);

}  // namespace weft::impl
