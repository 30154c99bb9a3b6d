// NumPy 2's rules for dtypes.
#pragma once

#include <span>

#include "kernels/common/op.hpp"

namespace weft::impl {

// An operand as promotion sees it. A weak one is bool, int64, uint64 or float64, and only its kind
// counts.
struct OperandType {
  DType dtype;
  bool weak = false;
};

DType promote(DType a, DType b);

// Weak only if both are.
OperandType promote(OperandType a, OperandType b);

// For one or more operands. Taking them two at a time, in order, could give a wider dtype.
OperandType promote(std::span<const OperandType> types);

// The dtype that `op` converts its operands to. An op of one operand is given it twice. Refuses
// dtypes that the op is not defined for.
DType operand_dtype(Op op, OperandType a, OperandType b);

bool casts_same_kind(OperandType from, DType to);

}  // namespace weft::impl
