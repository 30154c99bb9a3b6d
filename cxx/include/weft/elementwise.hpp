/** @file
 *  Elementwise calls by op, `where` and `clip`. functions.hpp has each op under its own name.
 */
#pragma once

#include <weft/elementwise.h>

#include <optional>
#include <weft/array.hpp>
#include <weft/op.hpp>

namespace weft {

/** `op(x)`, for an op of one operand. */
inline Array unary(Op op, const Operand& x) {
  return Array::from_call(WeftArray_Unary, to_c(op), x.get());
}

/** unary() into an array that exists. */
inline void unary_into(Op op, const Operand& x, const Array& into) {
  check(WeftArray_UnaryInto(to_c(op), x.get(), into.get()));
}

/** `op(a, b)`, for an op of two operands. */
inline Array binary(Op op, const Operand& a, const Operand& b) {
  return Array::from_call(WeftArray_Binary, to_c(op), a.get(), b.get());
}

/** binary() into an array that exists. */
inline void binary_into(Op op, const Operand& a, const Operand& b, const Array& into) {
  check(WeftArray_BinaryInto(to_c(op), a.get(), b.get(), into.get()));
}

/** `a` where `condition` is not zero, and `b` elsewhere. */
inline Array where(const Operand& condition, const Operand& a, const Operand& b) {
  return Array::from_call(WeftArray_Where, condition.get(), a.get(), b.get());
}

/** where() into an array that exists. */
inline void where_into(const Operand& condition, const Operand& a, const Operand& b,
                       const Array& into) {
  check(WeftArray_WhereInto(condition.get(), a.get(), b.get(), into.get()));
}

namespace detail {

inline const WeftArray* bound_or_null(const std::optional<Operand>& bound) {
  return bound ? given(*bound, "weft::clip: a bound") : nullptr;
}

}  // namespace detail

/** `minimum(maximum(x, low), high)`. Either bound may be `{}`, for none. */
inline Array clip(const Operand& x, const std::optional<Operand>& low,
                  const std::optional<Operand>& high) {
  return Array::from_call(WeftArray_Clip, x.get(), detail::bound_or_null(low),
                          detail::bound_or_null(high));
}

/** clip() into an array that exists. */
inline void clip_into(const Operand& x, const std::optional<Operand>& low,
                      const std::optional<Operand>& high, const Array& into) {
  check(WeftArray_ClipInto(x.get(), detail::bound_or_null(low), detail::bound_or_null(high),
                           into.get()));
}

}  // namespace weft
