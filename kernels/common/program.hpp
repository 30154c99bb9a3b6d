// A small typed program: what to compute for each element. Casts, copies, every op and fused
// expressions are all programs.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/dtype.hpp"
#include "kernels/common/op.hpp"
#include "kernels/support/digest.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl {

enum class NodeKind : uint8_t {
  input,     // an element of operand number `bits`
  uniform,   // the value `bits`, which a kernel takes as an argument
  constant,  // the value `bits`, which a kernel may compile in
  cast,      // argument 0 as `dtype`
  apply,     // `op` of the arguments, which have one dtype that it computes_in()
  select,    // argument 1 where the bool argument 0 is set, else argument 2
};

// A bool node always holds 0 or 1: arrays of bool are read as uint8 and cast.
struct Node {
  NodeKind kind;
  DType dtype;
  Op op = Op::none;
  std::array<uint16_t, 3> arguments{};  // earlier nodes
  uint64_t bits = 0;

  [[nodiscard]] int argument_count() const {
    switch (kind) {
      case NodeKind::cast:
        return 1;
      case NodeKind::apply:
        return info(op).arity;
      case NodeKind::select:
        return 3;
      default:
        return 0;
    }
  }

  friend bool operator==(const Node&, const Node&) = default;
};

struct Program {
  SmallVector<Node, 32> nodes;
  int result = 0;

  [[nodiscard]] DType result_dtype() const { return nodes[result].dtype; }

  // Covers all but the values of uniforms.
  [[nodiscard]] Digest digest() const {
    Digest digest;
    digest.add((static_cast<uint64_t>(result) << 32U) | static_cast<uint64_t>(nodes.size()));
    for (const Node& node : nodes) {
      auto word = static_cast<uint64_t>(node.kind);
      word = (word << 5U) | static_cast<uint64_t>(node.dtype);
      word = (word << 8U) | static_cast<uint64_t>(node.op);
      for (const uint16_t argument : node.arguments) {
        word = (word << 16U) | argument;
      }
      // An input has no arguments, so its number fits in their place.
      digest.add(node.kind == NodeKind::input ? word | node.bits : word);
      if (node.kind == NodeKind::constant) {
        digest.add(node.bits);
      }
    }
    return digest;
  }
};

}  // namespace weft::impl
