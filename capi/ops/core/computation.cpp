#include "capi/ops/core/computation.hpp"

#include <cmath>

#include "capi/ops/core/shapes.hpp"
#include "capi/ops/core/weak_arithmetic.hpp"

namespace weft::impl {
namespace {

Value on_host(ScalarValue scalar, bool weak, bool literal) {
  return {.dtype = scalar.dtype, .weak = weak, .literal = literal, .bits = scalar.bits};
}

Value at_node(int node, DType dtype) {
  return {.dtype = dtype, .node = node};
}

std::array<uint16_t, 3> arguments(int first, int second = 0, int third = 0) {
  return {static_cast<uint16_t>(first), static_cast<uint16_t>(second),
          static_cast<uint16_t>(third)};
}

// Bools are held as 0 and 1, which these two would not keep to.
Op op_for_bools(Op op) {
  if (op == Op::add) {
    return Op::logical_or;
  }
  return op == Op::bitwise_invert ? Op::logical_not : op;
}

[[noreturn]] void refuse_shape(const NamedArrays& inputs, const NamedArray& odd) {
  Dims before;
  for (const NamedArray& input : std::span(inputs.begin(), &odd)) {
    if (input.array != nullptr) {
      broadcast_with(before, input.array->shape);
    }
  }
  refuse(odd.name, " has shape ", odd.array->shape, ", which does not broadcast with ", before,
         ", the shape of the operands before it");
}

// A kernel that has one of these few compiled in needs no tests of the exponent's kind.
bool is_common_exponent(ScalarValue exponent) {
  constexpr double k_most_halves = 8;
  const Complex128 value = exponent.to_complex();
  const double halves = 2 * value.real;
  return value.imag == 0 && halves == std::trunc(halves) && std::abs(halves) <= k_most_halves;
}

}  // namespace

Value Computation::literal(ScalarValue scalar) {
  return on_host(as_weak(scalar), true, true);
}

Value Computation::argument(ScalarValue scalar) {
  return on_host(as_weak(scalar), true, false);
}

inline int Computation::add_node(const Node& node) {
  const int number = program_.nodes.size();
  program_.nodes.push_back(node);
  return number;
}

int Computation::add_scalar(const Value& value) {
  const NodeKind kind = value.literal ? NodeKind::constant : NodeKind::uniform;
  return add_node({.kind = kind, .dtype = value.dtype, .bits = value.bits});
}

Value Computation::input(const Array& array, std::string_view name) {
  if (array.is_scalar()) {
    return array.weak ? argument(array.scalar_value())
                      : on_host(array.scalar_value(), false, false);
  }
  const DType stored = array.dtype == DType::boolean ? DType::uint8 : array.dtype;
  const auto number = static_cast<uint16_t>(inputs_.size());
  inputs_.push_back({&array, name});
  const int node = add_node({.kind = NodeKind::input, .dtype = stored, .input = number});
  return cast(at_node(node, stored), array.dtype);
}

Value Computation::position() {
  const auto number = static_cast<uint16_t>(inputs_.size());
  inputs_.push_back({nullptr, "position"});
  return at_node(add_node({.kind = NodeKind::input, .dtype = DType::int64, .input = number}),
                 DType::int64);
}

Value Computation::convert(const Value& x, DType dtype) {
  if (x.node == Value::k_on_host) {
    return on_host(x.weak ? convert_weak(x.scalar(), dtype) : x.scalar().cast(dtype), false,
                   x.literal);
  }
  const Node wanted{.kind = NodeKind::cast, .dtype = dtype, .arguments = arguments(x.node)};
  for (int node = x.node + 1; node < program_.nodes.size(); ++node) {
    if (program_.nodes[node] == wanted) {
      return at_node(node, dtype);
    }
  }
  return at_node(add_node(wanted), dtype);
}

Value Computation::apply_in(DType dtype, Op op, const Value& a, const Value& b) {
  // Only 16-bit floats come to an op that does not compute in them.
  const DType computed = computes_in(op, dtype) ? dtype : DType::float32;
  const auto operand = [&](const Value& x) { return node_of(cast(cast(x, dtype), computed)); };
  const int first = operand(a);
  const int second = info(op).arity == 2 ? operand(b) : 0;
  const DType produced = result_of(op, computed);
  const int node = add_node({.kind = NodeKind::apply,
                             .dtype = produced,
                             .op = dtype == DType::boolean ? op_for_bools(op) : op,
                             .arguments = arguments(first, second)});
  return cast(at_node(node, produced), result_of(op, dtype));
}

Value Computation::compare_integers(Op op, const Value& a, const Value& b) {
  const DType common = promote(a.type(), b.type()).dtype;
  const auto fits = [&](const Value& x) { return !x.weak || x.scalar().fits(common); };
  if (is_integral(common) && fits(a) && fits(b)) {
    return apply_in(common, op, a, b);
  }
  if (a.dtype != DType::uint64 && b.dtype != DType::uint64) {
    return apply_in(DType::int64, op, a, b);
  }

  // No dtype holds both. The side that may be signed is either negative, and so the smaller, or
  // fits uint64.
  const bool first_is_signed = a.dtype != DType::uint64;
  const Value signed_side = cast(first_is_signed ? a : b, DType::int64);
  const ScalarValue smaller = ScalarValue::of(int64_t{0});
  const ScalarValue larger = ScalarValue::of(int64_t{1});
  const ScalarValue if_negative =
      first_is_signed ? evaluate(op, smaller, larger) : evaluate(op, larger, smaller);
  const Value is_negative = apply_in(DType::int64, Op::less, signed_side, literal(smaller));
  const Value as_unsigned = first_is_signed ? apply_in(DType::uint64, op, signed_side, b)
                                            : apply_in(DType::uint64, op, a, signed_side);
  return where(is_negative, literal(if_negative), as_unsigned);
}

Value Computation::apply(Op op, const Value& x) {
  return apply(op, x, x);
}

Value Computation::apply(Op op, const Value& a, const Value& b) {
  if (a.weak && b.weak) {
    return on_host(evaluate_weak(op, a.scalar(), b.scalar()), true, a.literal && b.literal);
  }
  if (info(op).rule == DTypeRule::comparison && is_integral(a.dtype) && is_integral(b.dtype)) {
    return compare_integers(op, a, b);
  }
  const DType dtype = operand_dtype(op, a.type(), b.type());
  // It gives the same bits, with far less code.
  if (op == Op::pow && b.node == Value::k_on_host && b.scalar().to_complex() == Complex128{2, 0}) {
    return apply_in(dtype, Op::square, a, a);
  }
  if (op == Op::pow && b.node == Value::k_on_host && is_common_exponent(b.scalar())) {
    Value exponent = b;
    exponent.literal = true;
    return apply_in(dtype, op, a, exponent);
  }
  return apply_in(dtype, op, a, b);
}

Value Computation::where(const Value& condition, const Value& a, const Value& b) {
  const DType dtype = promote(a.type(), b.type()).dtype;
  const int test = node_of(cast(condition, DType::boolean));
  const int if_set = node_of(cast(a, dtype));
  const int if_clear = node_of(cast(b, dtype));
  const Node node{
      .kind = NodeKind::select, .dtype = dtype, .arguments = arguments(test, if_set, if_clear)};
  return at_node(add_node(node), dtype);
}

Value Computation::clip(const Value& x, const Value* low, const Value* high) {
  const OperandType type = promote(std::array{x.type(), (low != nullptr ? *low : x).type(),
                                              (high != nullptr ? *high : x).type()});
  const auto is_beyond_dtype = [&](const Value& bound) {
    return bound.is_weak_integer() && is_integer(type.dtype) && !bound.scalar().fits(type.dtype);
  };

  Value result = cast(x, type.dtype);
  if (low != nullptr && !(is_beyond_dtype(*low) && low->scalar().is_negative())) {
    result = apply_in(type.dtype, Op::maximum, result, *low);
  }
  if (high != nullptr && !(is_beyond_dtype(*high) && !high->scalar().is_negative())) {
    result = apply_in(type.dtype, Op::minimum, result, *high);
  }
  return result;
}

Value Computation::rough_size(const Value& x) {
  if (!is_complex(x.dtype)) {
    return apply(Op::abs, x);
  }
  const Value real = rough_size(apply(Op::real, x));
  return apply(Op::maximum, real, rough_size(apply(Op::imag, x)));
}

Value Computation::draw(const Draw& draw, DType dtype, const Array& start, uint64_t seed) {
  const int place = position().node;
  const int first_block = input(start, "random").node;
  const int key = add_scalar(on_host(ScalarValue::of(seed), false, false));
  return at_node(add_node({.kind = NodeKind::draw,
                           .dtype = dtype,
                           .arguments = arguments(place, first_block, key),
                           .distribution = draw.distribution,
                           .draws_wide = item_size(draw.working) == sizeof(uint64_t),
                           .bits = join_words(draw.parameters[0], draw.parameters[1])}),
                 dtype);
}

Value Computation::fold(Fold fold, const Value& x, DType dtype, bool skip_nan, double correction) {
  return at_node(add_node({.kind = NodeKind::fold,
                           .dtype = dtype,
                           .arguments = arguments(node_of(x)),
                           .fold = fold,
                           .skip_nan = skip_nan && !is_integral(x.dtype),
                           .bits = ScalarValue::of(correction).bits}),
                 dtype);
}

const Program& Computation::program(std::span<const Value> results) {
  program_.results.truncate(0);
  for (const Value& result : results) {
    program_.results.push_back(node_of(result));
  }
  return program_;
}

Dims Computation::shape() const {
  Dims shape;
  for (const NamedArray& input : inputs_) {
    if (input.array != nullptr && !broadcast_with(shape, input.array->shape)) {
      refuse_shape(inputs_, input);
    }
  }
  return shape;
}

}  // namespace weft::impl
