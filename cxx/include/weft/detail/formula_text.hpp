/** @file
 *  Writing a graph of terms as the text of an Expr.
 */
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>
#include <weft/op.hpp>

namespace weft::detail {

/** Python's levels of precedence, from the loosest. */
enum class Binding : std::uint8_t {
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  prefix,
  atom
};

struct Symbol {
  const char* text;
  Binding binding;
};

/** The operator that an op is written with, if C++ has one for it too. */
constexpr std::optional<Symbol> symbol_of(Op op) noexcept {
  constexpr std::array<std::pair<Op, Symbol>, 19> k_symbols{{
      {Op::less, {"<", Binding::comparison}},
      {Op::less_equal, {"<=", Binding::comparison}},
      {Op::greater, {">", Binding::comparison}},
      {Op::greater_equal, {">=", Binding::comparison}},
      {Op::equal, {"==", Binding::comparison}},
      {Op::not_equal, {"!=", Binding::comparison}},
      {Op::bitwise_or, {"|", Binding::bit_or}},
      {Op::bitwise_xor, {"^", Binding::bit_xor}},
      {Op::bitwise_and, {"&", Binding::bit_and}},
      {Op::bitwise_left_shift, {"<<", Binding::shift}},
      {Op::bitwise_right_shift, {">>", Binding::shift}},
      {Op::add, {"+", Binding::sum}},
      {Op::subtract, {"-", Binding::sum}},
      {Op::multiply, {"*", Binding::product}},
      {Op::divide, {"/", Binding::product}},
      {Op::remainder, {"%", Binding::product}},
      {Op::negative, {"-", Binding::prefix}},
      {Op::positive, {"+", Binding::prefix}},
      {Op::bitwise_invert, {"~", Binding::prefix}},
  }};
  for (const auto& entry : k_symbols) {
    if (entry.first == op) {
      return entry.second;
    }
  }
  return std::nullopt;
}

inline std::string literal(bool value) {
  return value ? "True" : "False";
}
inline std::string literal(std::int64_t value) {
  return std::to_string(value);
}
inline std::string literal(std::uint64_t value) {
  return std::to_string(value);
}

/** The shortest text that reads back as the same float, in any locale. */
inline std::string literal(double value) {
  // A thread that flushes subnormals would print 0, so one is written as a multiple of the least.
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  if (const std::uint64_t steps = bits << 1U >> 1U; steps != 0 && steps >> 52U == 0) {
    return (bits == steps ? "(" : "-(") + std::to_string(steps) + "*5e-324)";
  }
  if (!std::isfinite(value)) {
    return std::string(std::signbit(value) ? "-" : "") + (std::isnan(value) ? "nan" : "inf");
  }
  std::array<char, 32> buffer{};
  char* const end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr;
  const std::string text(buffer.data(), end);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

/** A name or a number; or with operands, an operator or, if it binds as an atom, a call. */
struct TermNode {
  TermNode(std::string text, Binding how) : word(std::move(text)), binding(how) {}
  TermNode(const TermNode&) = delete;
  TermNode& operator=(const TermNode&) = delete;

  // Each operand would destroy its own, and a long chain of them overflow a small stack. Instead
  // the outermost destructor destroys them all, through a list that takes no memory.
  ~TermNode() {
    std::shared_ptr<const TermNode> doomed;
    const auto adopt = [&](std::vector<std::shared_ptr<const TermNode>>& orphans) {
      for (auto& orphan : orphans) {
        if (orphan.use_count() == 1) {
          orphan->next_doomed = std::move(doomed);
          doomed = std::move(orphan);
        }
        orphan.reset();
      }
    };
    for (adopt(operands); doomed != nullptr;) {
      const auto node = std::exchange(doomed, std::move(doomed->next_doomed));
      adopt(node->operands);
    }
  }

  std::string word;
  Binding binding;
  mutable std::vector<std::shared_ptr<const TermNode>> operands;
  mutable std::shared_ptr<const TermNode> next_doomed;
  int depth = 1;
};

/** Writes no more brackets than Python needs, and assigns to a name what is used twice. */
class FormulaWriter {
 public:
  static std::string text_of(const TermNode& result) {
    FormulaWriter writer;
    for (const TermNode* node : writer.walk(result)) {
      writer.pieces_.emplace(node, writer.write(*node));
    }
    return writer.assignments_ + writer.pieces_.at(&result).text;
  }

 private:
  // WeftExpr_Create() takes 100 levels of brackets.
  static constexpr int k_deepest = 50;

  struct Piece {
    std::string text;
    Binding binding;
    int depth;

    [[nodiscard]] std::string bracketed_if(bool needed) const {
      return needed ? '(' + text + ')' : text;
    }
  };

  // Counts the uses of each node, and lists it after its operands. Recursion would overflow a small
  // stack.
  std::vector<const TermNode*> walk(const TermNode& result) {
    std::vector<const TermNode*> order;
    std::vector<std::pair<const TermNode*, std::size_t>> path{{&result, 0}};
    uses_[&result] = 1;
    while (!path.empty()) {
      const TermNode* node = path.back().first;
      const std::size_t next = path.back().second++;
      if (next == node->operands.size()) {
        order.push_back(node);
        path.pop_back();
      } else if (++uses_[node->operands[next].get()] == 1) {
        path.emplace_back(node->operands[next].get(), 0);
      }
    }
    return order;
  }

  static std::string join(const TermNode& node, const std::vector<Piece>& operands) {
    const Piece& first = operands.front();
    const Piece& last = operands.back();
    if (node.binding == Binding::atom) {
      std::string text = node.word;
      for (const Piece& operand : operands) {
        text += (&operand == &first ? '(' : ',') + operand.text;
      }
      return text + ')';
    }
    if (node.binding == Binding::prefix) {
      return node.word + first.bracketed_if(first.binding < node.binding);
    }
    // Python reads a<b<c as two comparisons of b, so a comparison on the left keeps its brackets.
    return first.bracketed_if(first.binding < node.binding ||
                              first.binding == Binding::comparison) +
           node.word + last.bracketed_if(last.binding <= node.binding);
  }

  Piece write(const TermNode& node) {
    if (node.operands.empty()) {
      return {node.word, node.binding, 0};
    }
    std::vector<Piece> operands;
    int depth = 0;
    for (const auto& operand : node.operands) {
      depth = std::max(depth, operands.emplace_back(pieces_.at(operand.get())).depth + 1);
    }
    if (uses_[&node] == 1 && depth < k_deepest) {
      return {join(node, operands), node.binding, depth};
    }
    const std::string new_name = '_' + std::to_string(name_count_++);
    assignments_ += new_name + '=' + join(node, operands) + ';';
    return {new_name, Binding::atom, 0};
  }

  std::map<const TermNode*, int> uses_;
  std::map<const TermNode*, Piece> pieces_;
  int name_count_ = 0;
  std::string assignments_;
};

}  // namespace weft::detail
