#include "kernels/cuda/jit/parameter_list.hpp"

#include <bit>
#include <cstdlib>

namespace weft::impl::cuda {
namespace {

int64_t reach(const IterationSpace& space, int operand) {
  int64_t total = 0;
  for (int axis = 0; axis < space.rank(); ++axis) {
    total += std::abs(space.strides[operand][axis]) * (space.shape[axis] - 1);
  }
  return total;
}

// Granlund and Montgomery's rounded-up reciprocal, whose top bit the kernel adds back.
Divisor make_divisor(int64_t value, bool wide) {
  const auto divisor = static_cast<uint64_t>(value);
  const auto shift = static_cast<uint64_t>(std::bit_width(divisor - 1));
  const uint64_t excess = (uint64_t{1} << shift) - divisor;
  const uint64_t fraction =
      wide ? low_word(join_words(0, excess) / divisor) : (excess << 32U) / divisor;
  return {.value = value, .multiplier = fraction + 1, .shift = shift};
}

}  // namespace

NarrowDivisor narrow_divisor(int64_t value) {
  return {make_divisor(value, false)};
}

Divisor ParameterList::divisor(int64_t value) const {
  return make_divisor(value, wide_index_);
}

void ParameterList::add_operands(const Program& program, const Operands& operands) {
  for (const Operand& operand : operands) {
    words_.push_back(reinterpret_cast<uintptr_t>(operand.data));
  }
  const int before_uniforms = words_.size();
  for (const Node& node : program.nodes) {
    if (node.has_parameter()) {
      words_.push_back(low_word(node.bits));
      if (uniform_words(node) == 2) {
        words_.push_back(high_word(node.bits));
      }
    }
  }
  if (words_.size() == before_uniforms) {
    words_.push_back(0);  // the spare of Items
  }
}

void ParameterList::add_walk(const IterationSpace& space, int first, int last) {
  for (int axis = first; axis < last; ++axis) {
    add(divisor(space.shape[axis]));
    add_strides(space, axis);
  }
  if (first == last) {  // the spare of Items
    add(divisor(1));
    for (int operand = 0; operand < space.strides.size(); ++operand) {
      words_.push_back(0);
    }
  }
}

void ParameterList::add_strides(const IterationSpace& space, int axis) {
  for (const Dims& strides : space.strides) {
    words_.push_back(strides[axis]);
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
