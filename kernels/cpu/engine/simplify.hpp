#pragma once

#include "kernels/common/program.hpp"

namespace weft::impl::cpu {

// Whether a node has one value for all elements.
inline bool is_fixed(const Node& node) {
  return node.kind == NodeKind::uniform || node.kind == NodeKind::constant;
}

// The program with quicker nodes that give the same bits. Every node keeps its number.
Program simplified(Program program);

}  // namespace weft::impl::cpu
