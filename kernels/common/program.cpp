#include "kernels/common/program.hpp"

namespace weft::impl {
namespace {

// Rough counts of a GPU's instructions in float32, where an addition is 1.
constexpr int k_division_weight = 8;
constexpr int k_function_weight = 20;
constexpr int k_power_weight = 60;
constexpr int k_fold_weight = 3;
// Functions of wider types take longer polynomials.
constexpr int k_wide_factor = 2;

int weight_of(Op op) {
  switch (op) {
    case Op::divide:
    case Op::reciprocal:
    case Op::sqrt:
    case Op::rsqrt:
    case Op::exp:
    case Op::exp2:
      return k_division_weight;
    case Op::floor_divide:
    case Op::remainder:
      return k_function_weight;
    case Op::pow:
      return k_power_weight;
    case Op::copysign:
      return 1;
    default:
      return info(op).rule == DTypeRule::floating ? k_function_weight : 1;
  }
}

int weight_of(const Node& node) {
  if (node.kind == NodeKind::apply) {
    const int weight = weight_of(node.op);
    return weight > 1 && item_size(node.dtype) > 4 ? weight * k_wide_factor : weight;
  }
  return node.folds() ? k_fold_weight * node.argument_count() : std::min(node.argument_count(), 1);
}

}  // namespace

int weight_of(const Program& program) {
  int total = 0;
  for (const Node& node : program.nodes) {
    total += weight_of(node);
  }
  return total;
}

}  // namespace weft::impl
