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
  input,     // an element of input number `input`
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
  uint16_t input = 0;
  ElementBits bits = 0;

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

static_assert(k_dtype_count < 32, "Program::add_to gives a dtype five bits");

struct Program {
  SmallVector<Node, 32> nodes;
  SmallVector<int, 4> results{0};  // nodes; the task says what becomes of each

  [[nodiscard]] const Node& result(int number = 0) const { return nodes[results[number]]; }
  [[nodiscard]] DType result_dtype(int number = 0) const { return result(number).dtype; }
  // The program that gives only this node.
  [[nodiscard]] Program giving(int node) const { return {nodes, {node}}; }

  // All but the values of uniforms.
  void add_to(Hasher& hasher) const {
    hasher.add((static_cast<uint64_t>(results.size()) << 32U) | nodes.size());
    for (const int node : results) {
      hasher.add(node);
    }
    for (const Node& node : nodes) {
      auto word = static_cast<uint64_t>(node.kind);
      word = (word << 5U) | static_cast<uint64_t>(node.dtype);
      word = (word << 8U) | static_cast<uint64_t>(node.op);
      for (const uint16_t argument : node.arguments) {
        word = (word << 16U) | argument;
      }
      // An input has no arguments, so its number fits in their place.
      hasher.add(word | node.input);
      if (node.kind == NodeKind::constant) {
        hasher.add(low_word(node.bits)).add(high_word(node.bits));
      }
    }
  }
};

}  // namespace weft::impl
