#pragma once

#include "kernels/common/program.hpp"

namespace weft::impl::cpu {

// Whether a node has one value for all elements.
inline bool is_fixed(const Node& node) {
  return node.kind == NodeKind::uniform || node.kind == NodeKind::constant;
}

// The node that a fold may take in place of `value`, for the same result in less time.
int without_needless_cast(const Program& program, const Node& fold, int value);

// Puts in quicker nodes that give the same bits. Every node keeps its number.
void simplify(Program& program);

}  // namespace weft::impl::cpu
