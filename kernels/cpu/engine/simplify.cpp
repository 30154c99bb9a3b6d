#include "kernels/cpu/engine/simplify.hpp"

#include "kernels/common/scalar_value.hpp"

namespace weft::impl::cpu {
namespace {

bool is_squaring(const Program& program, const Node& node) {
  const Node& exponent = program.nodes[node.arguments[1]];
  return node.op == Op::pow && is_fixed(exponent) &&
         (is_float(exponent.dtype) || is_integral(exponent.dtype)) &&
         ScalarValue{exponent.dtype, exponent.bits}.to_double() == 2;
}

// Whether a float is an integer that was cast, and only to dtypes whose range holds it.
bool is_surely_finite(const Program& program, const Node& node) {
  if (node.kind != NodeKind::cast) {
    return false;
  }
  const Node& source = program.nodes[node.arguments[0]];
  const bool holds_it = node.dtype != DType::float16 || item_size(source.dtype) == 1;
  return holds_it && (is_integral(source.dtype) || is_surely_finite(program, source));
}

bool classifies_integer(const Program& program, const Node& node) {
  return (node.op == Op::isnan || node.op == Op::isinf || node.op == Op::isfinite) &&
         is_surely_finite(program, program.nodes[node.arguments[0]]);
}

// The logical op that gives the same for bools, or none.
Op as_logical(Op op) {
  switch (op) {
    case Op::multiply:
    case Op::minimum:
    case Op::fmin:
    case Op::bitwise_and:
      return Op::logical_and;
    case Op::maximum:
    case Op::fmax:
    case Op::bitwise_or:
      return Op::logical_or;
    case Op::not_equal:
    case Op::bitwise_xor:
      return Op::logical_xor;
    default:
      return info(op).rule == DTypeRule::logical ? op : Op::none;
  }
}

// Where both arguments are the truths of integers of one dtype, a logical op takes those instead.
void skip_truths(const Program& program, Node& node) {
  const Node& first = program.nodes[node.arguments[0]];
  const Node& second = program.nodes[node.arguments[node.argument_count() - 1]];
  if (first.dtype != DType::boolean || first.kind != NodeKind::cast ||
      second.kind != NodeKind::cast || as_logical(node.op) == Op::none) {
    return;
  }
  const DType dtype = program.nodes[first.arguments[0]].dtype;
  if (is_integer(dtype) && program.nodes[second.arguments[0]].dtype == dtype) {
    node.op = as_logical(node.op);
    node.arguments = {first.arguments[0], second.arguments[0], 0};
  }
}

}  // namespace

Program simplified(Program program) {
  for (Node& node : program.nodes) {
    if (node.kind != NodeKind::apply) {
      continue;
    }
    if (is_squaring(program, node)) {
      node.op = Op::square;
    } else if (classifies_integer(program, node)) {
      node = {.kind = NodeKind::constant,
              .dtype = DType::boolean,
              .bits = node.op == Op::isfinite ? 1U : 0U};
    } else {
      skip_truths(program, node);
    }
  }
  return program;
}

}  // namespace weft::impl::cpu
