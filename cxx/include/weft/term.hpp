/** @file
 *  The values that a lambda given to weft::fuse() computes with.
 */
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <weft/detail/traits.hpp>
#include <weft/dtype.hpp>
#include <weft/op.hpp>

namespace weft {

namespace detail {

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
  if (!std::isfinite(value)) {
    return std::string(std::signbit(value) ? "-" : "") + (std::isnan(value) ? "nan" : "inf");
  }
  std::array<char, 32> buffer{};
  char* const end = std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr;
  const std::string text(buffer.data(), end);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

}  // namespace detail

/** A part of a formula. Operators and functions on terms compute nothing: they write the text of
 *  an Expr, with no more brackets than it needs. */
class Term {
 public:
  /** A number, which is weak and keeps its exact value. */
  template <class Number, detail::Require<detail::k_is_number<Number>> = 0>
  Term(Number value)
      : text_(detail::literal(static_cast<detail::Widest<Number>>(value))),
        binding_(text_.front() == '-' ? detail::Binding::prefix : detail::Binding::atom) {}

  /** The input with a name. */
  static Term input(std::string input_name) {
    return {std::move(input_name), detail::Binding::atom};
  }

  /** A call of any function that an Expr knows. */
  static Term call(const std::string& function, std::initializer_list<Term> arguments) {
    std::string text = function + '(';
    for (const Term& argument : arguments) {
      text += &argument == arguments.begin() ? "" : ",";
      text += argument.text_;
    }
    return {text + ')', detail::Binding::atom};
  }

  /** The formula so far. */
  [[nodiscard]] const std::string& text() const noexcept { return text_; }

  /** The term cast to a dtype. */
  [[nodiscard]] Term cast(DType dtype) const { return call(name(dtype), {*this}); }

  /** The term cast to the dtype of `T`. */
  template <class T>
  [[nodiscard]] Term cast() const {
    return cast(dtype_of<T>());
  }

  friend Term unary(Op op, const Term& x);
  friend Term binary(Op op, const Term& a, const Term& b);

 private:
  // WeftExpr_Create() takes no more. Stopping here keeps repeated doubling from filling memory.
  static constexpr std::size_t k_longest = 16384;

  Term(std::string text, detail::Binding binding) : text_(std::move(text)), binding_(binding) {
    if (text_.size() > k_longest) {
      detail::refuse("weft::fuse: the formula is longer than " + std::to_string(k_longest) +
                     " bytes with each reused term written out; compute such a term first, and "
                     "pass it as an input");
    }
  }

  [[nodiscard]] std::string bracketed_if(bool needed) const {
    return needed ? '(' + text_ + ')' : text_;
  }

  std::string text_;
  detail::Binding binding_;
};

/** unary() inside weft::fuse(). */
inline Term unary(Op op, const Term& x) {
  const auto symbol = detail::symbol_of(op);
  if (!symbol || symbol->binding != detail::Binding::prefix) {
    return Term::call(name(op), {x});
  }
  return {symbol->text + x.bracketed_if(x.binding_ < symbol->binding), symbol->binding};
}

/** binary() inside weft::fuse(). */
inline Term binary(Op op, const Term& a, const Term& b) {
  const auto symbol = detail::symbol_of(op);
  if (!symbol || symbol->binding == detail::Binding::prefix) {
    return Term::call(name(op), {a, b});
  }
  // Python reads a<b<c as two comparisons of b, so a comparison on the left keeps its brackets.
  const bool left_is_looser =
      a.binding_ < symbol->binding || a.binding_ == detail::Binding::comparison;
  return {
      a.bracketed_if(left_is_looser) + symbol->text + b.bracketed_if(b.binding_ <= symbol->binding),
      symbol->binding};
}

/** where() inside weft::fuse(). */
inline Term where(const Term& condition, const Term& a, const Term& b) {
  return Term::call("where", {condition, a, b});
}

/** clip() inside weft::fuse(). For one bound, use maximum() or minimum(). */
inline Term clip(const Term& x, const Term& low, const Term& high) {
  return Term::call("clip", {x, low, high});
}

/** cast() inside weft::fuse(). */
inline Term cast(const Term& x, DType dtype) {
  return x.cast(dtype);
}

/** cast() inside weft::fuse(). */
template <class T>
Term cast(const Term& x) {
  return x.cast<T>();
}

}  // namespace weft
