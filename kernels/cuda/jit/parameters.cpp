#include "kernels/cuda/jit/parameters.hpp"

#include <bit>
#include <cstdlib>

namespace weft::impl::cuda {
namespace {

// Half of int32's range, which leaves room for the threads that hang over an array's end.
constexpr int64_t k_narrow_limit = int64_t{1} << 30U;

int64_t reach(const IterationSpace& space, int operand) {
  int64_t total = 0;
  for (int axis = 0; axis < space.rank(); ++axis) {
    total += std::abs(space.strides[operand][axis]) * (space.shape[axis] - 1);
  }
  return total;
}

}  // namespace

void Parameters::add_operands(const Program& program, const Operands& operands) {
  for (const Operand& operand : operands) {
    add_address(operand.data);
  }
  const int before_uniforms = words_.size();
  for (const Node& node : program.nodes) {
    if (node.kind == NodeKind::uniform) {
      words_.push_back(node.bits);
    }
  }
  if (words_.size() == before_uniforms) {
    add(0);
  }
}

void Parameters::add_report(const RangeReport& report) {
  add_address(report.complaint);
  add_address(report.slot.finding);
  add_address(report.slot.flag);
  words_.push_back(report.ticket);
}

// Granlund and Montgomery's rounded-up reciprocal, whose top bit the kernel adds back.
void Parameters::add_divisor(int64_t value, bool wide) {
  __extension__ using Wide = unsigned __int128;
  const auto divisor = static_cast<uint64_t>(value);
  const auto shift = static_cast<int64_t>(std::bit_width(divisor - 1));
  const uint64_t excess = (uint64_t{1} << shift) - divisor;
  const auto fraction =
      static_cast<uint64_t>(wide ? (Wide{excess} << 64U) / divisor : (excess << 32U) / divisor);
  add(value);
  words_.push_back(fraction + 1);
  add(shift);
}

void Parameters::add_walk(const IterationSpace& space, int first, int last) {
  // A walk along no axes has one spare.
  for (int axis = first; axis < std::max(last, first + 1); ++axis) {
    add_divisor(axis < last ? space.shape[axis] : 1);
    for (const Dims& strides : space.strides) {
      add(axis < last ? strides[axis] : 0);
    }
  }
}

bool needs_wide_index(const IterationSpace& space, const IterationSpace* more) {
  for (int operand = 0; operand < space.strides.size(); ++operand) {
    if (reach(space, operand) + (more != nullptr ? reach(*more, operand) : 0) >= k_narrow_limit) {
      return true;
    }
  }
  return space.size() >= k_narrow_limit || (more != nullptr && more->size() >= k_narrow_limit);
}

}  // namespace weft::impl::cuda
