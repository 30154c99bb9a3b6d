// An operator-precedence parser. Its stacks are on the heap, so that no text can exhaust a
// thread's.
#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "capi/ops/formula/formula.hpp"
#include "capi/ops/formula/formula_builder.hpp"
#include "capi/ops/formula/formula_names.hpp"
#include "capi/ops/formula/formula_tokenizer.hpp"

namespace weft::impl {
namespace {

// Python's, loosest first. An open bracket holds off every operator outside it.
enum class Precedence : uint8_t {
  bracket,
  comparison,
  bit_or,
  bit_xor,
  bit_and,
  shift,
  sum,
  product,
  prefix,
  power,
};

struct Operator {
  std::string_view symbol;
  Op op;
  Precedence precedence;
};

constexpr auto k_prefix_operators = std::to_array<Operator>({
    {"-", Op::negative, Precedence::prefix},
    {"+", Op::positive, Precedence::prefix},
    {"~", Op::bitwise_invert, Precedence::prefix},
});

constexpr auto k_infix_operators = std::to_array<Operator>({
    {"==", Op::equal, Precedence::comparison},
    {"!=", Op::not_equal, Precedence::comparison},
    {"<", Op::less, Precedence::comparison},
    {"<=", Op::less_equal, Precedence::comparison},
    {">", Op::greater, Precedence::comparison},
    {">=", Op::greater_equal, Precedence::comparison},
    {"|", Op::bitwise_or, Precedence::bit_or},
    {"^", Op::bitwise_xor, Precedence::bit_xor},
    {"&", Op::bitwise_and, Precedence::bit_and},
    {"<<", Op::bitwise_left_shift, Precedence::shift},
    {">>", Op::bitwise_right_shift, Precedence::shift},
    {"+", Op::add, Precedence::sum},
    {"-", Op::subtract, Precedence::sum},
    {"*", Op::multiply, Precedence::product},
    {"/", Op::divide, Precedence::product},
    {"//", Op::floor_divide, Precedence::product},
    {"%", Op::remainder, Precedence::product},
    {"**", Op::pow, Precedence::power},
});

const Operator* find_operator(std::span<const Operator> operators, const Token& token) {
  const auto found = std::ranges::find(operators, token.text, &Operator::symbol);
  return found == operators.end() ? nullptr : &*found;
}

[[noreturn]] void refuse_none(int column) {
  refuse_at(column, "None can only be a bound of clip");
}

class FormulaParser {
 public:
  FormulaParser(std::string_view text, std::span<const std::string> inputs)
      : tokens_(text), inputs_(inputs) {}

  Formula parse() && {
    while (const std::optional<Token> name = tokens_.skip_assignment()) {
      if (name->text == k_none) {
        refuse_none(name->column);
      }
      const int term = read_expression();
      if (ending_.kind == TokenKind::end) {
        refuse_at(name->column, "an assignment must be followed by \";\" and a result; ",
                  "write == to compare");
      }
      assigned_[name->text] = term;
    }
    const int result = read_expression();
    if (ending_.kind != TokenKind::end) {
      refuse_at(ending_.column, "\";\" can only follow an assignment, such as t = a*b");
    }
    return builder_.finish(result);
  }

 private:
  struct Value {
    int term;  // absent for None
    int column;
  };

  // An operator that waits for its last operand, or a bracket that waits to be closed.
  struct Pending {
    Token token;  // the operator, the bracket, or the name of the function
    Precedence precedence = Precedence::bracket;
    Term term{};
    int chain = Term::k_absent;  // the comparisons to the left of this one
    size_t first_value = 0;      // inside the bracket

    [[nodiscard]] bool is_call() const { return token.kind == TokenKind::name; }
  };

  // Reads up to and including a semicolon or the end.
  int read_expression() {
    do {
      read_operand();
    } while (read_operator());
    const Value value = values_.back();
    values_.pop_back();
    if (value.term == Term::k_absent) {
      refuse_none(value.column);
    }
    return value.term;
  }

  // Reads prefix operators and opening brackets, up to and including one value.
  void read_operand() {
    while (true) {
      const Token token = tokens_.next();
      if (const Operator* prefix = find_operator(k_prefix_operators, token)) {
        push_operator(token, *prefix);
      } else if (token.text == "(") {
        open_bracket(token, {});
      } else if (token.kind == TokenKind::name && tokens_.skip('(')) {
        open_bracket(token, call_term(token, inputs_));
      } else if (token.text == ")" && !pending_.empty() && pending_.back().is_call()) {
        // The call has a trailing comma, or no arguments.
        close_bracket(token);
        return;
      } else {
        values_.push_back({term_of(token), token.column});
        return;
      }
    }
  }

  // Reads closing brackets, up to and including an infix operator or a comma. False at the
  // end of the expression.
  bool read_operator() {
    Token token = tokens_.next();
    for (; token.text == ")"; token = tokens_.next()) {
      close_bracket(token);
    }
    if (const Operator* infix = find_operator(k_infix_operators, token)) {
      push_infix(token, *infix);
      return true;
    }
    if (token.text != "," && token.text != ";" && token.kind != TokenKind::end) {
      refuse_at(token.column, "expected an operator, but found ", token);
    }

    apply_tighter_than(Precedence::bracket);
    if (token.text == ",") {
      if (pending_.empty() || !pending_.back().is_call()) {
        refuse_at(token.column, "a comma can only separate the arguments of a function");
      }
      return true;
    }
    if (!pending_.empty()) {
      refuse_at(token.column, "expected \")\" to close \"",
                pending_.back().is_call() ? pending_.back().token.text : "", "(\" at column ",
                pending_.back().token.column, ", but found ", token);
    }
    ending_ = token;
    return false;
  }

  int term_of(const Token& token) {
    if (token.kind == TokenKind::number) {
      return builder_.add(
          {.kind = TermKind::literal, .literal = token.value, .column = token.column});
    }
    if (token.kind != TokenKind::name) {
      refuse_at(token.column, "expected a value, but found ", token);
    }
    if (const auto found = assigned_.find(token.text); found != assigned_.end()) {
      return found->second;
    }
    return token.text == k_none ? Term::k_absent
                                : builder_.add(value_term(token, inputs_, assigned_));
  }

  void push_operator(const Token& token, const Operator& pushed, int chain = Term::k_absent) {
    pending_.push_back({.token = token,
                        .precedence = pushed.precedence,
                        .term = {.kind = TermKind::apply, .op = pushed.op, .column = token.column},
                        .chain = chain});
  }

  void push_infix(const Token& token, const Operator& infix) {
    apply_tighter_than(infix.precedence);
    const bool follows_equal = !pending_.empty() && pending_.back().precedence == infix.precedence;
    int chain = Term::k_absent;
    if (follows_equal && infix.precedence == Precedence::comparison) {
      // In a < b < c, b is an operand of both.
      const Value middle = values_.back();
      apply_pending();
      chain = std::exchange(values_.back(), middle).term;
    } else if (follows_equal && infix.precedence != Precedence::power) {
      apply_pending();
    }
    push_operator(token, infix, chain);
  }

  void open_bracket(const Token& token, const Term& call) {
    if (++depth_ > k_max_formula_nesting) {
      refuse_at(token.column, "the formula passes the limit of ", k_max_formula_nesting,
                " levels of nesting");
    }
    pending_.push_back({.token = token, .term = call, .first_value = values_.size()});
  }

  void close_bracket(const Token& token) {
    apply_tighter_than(Precedence::bracket);
    if (pending_.empty()) {
      refuse_at(token.column, "this \")\" closes nothing");
    }
    --depth_;
    const Pending& bracket = pending_.back();
    if (!bracket.is_call()) {
      pending_.pop_back();
      return;
    }
    const int wanted = argument_count(bracket.term);
    const size_t given = values_.size() - bracket.first_value;
    if (std::cmp_not_equal(given, wanted)) {
      refuse_at(bracket.token.column, bracket.token.text, " takes ", wanted,
                wanted == 1 ? " argument" : " arguments", ", but got ", given,
                bracket.term.kind == TermKind::clip ? "; write None for an absent bound" : "");
    }
    apply_pending();
  }

  void apply_tighter_than(Precedence precedence) {
    while (!pending_.empty() && pending_.back().precedence > precedence) {
      apply_pending();
    }
  }

  // Replaces the operands of the last pending operator or call with its result.
  void apply_pending() {
    Term term = pending_.back().term;
    const int chain = pending_.back().chain;
    pending_.pop_back();

    for (int i = argument_count(term) - 1; i >= 0; --i) {
      const Value argument = values_.back();
      values_.pop_back();
      if (argument.term == Term::k_absent && (term.kind != TermKind::clip || i == 0)) {
        refuse_none(argument.column);
      }
      term.arguments[i] = argument.term;
    }
    int result = builder_.add(term);
    if (chain != Term::k_absent) {
      result = builder_.add({.kind = TermKind::apply,
                             .op = Op::logical_and,
                             .arguments = {chain, result, Term::k_absent},
                             .column = term.column});
    }
    values_.push_back({result, term.column});
  }

  FormulaTokenizer tokens_;
  std::span<const std::string> inputs_;
  FormulaBuilder builder_;
  AssignedNames assigned_;
  Token ending_;  // of the last expression
  std::vector<Value> values_;
  std::vector<Pending> pending_;
  int depth_ = 0;  // of open brackets
};

}  // namespace

Formula parse_formula(std::string_view text, std::span<const std::string> names) {
  if (text.size() > k_max_formula_bytes) {
    refuse("the text is longer than the limit of ", k_max_formula_bytes, " bytes");
  }
  check_input_names(names);
  return FormulaParser(text, names).parse();
}

}  // namespace weft::impl
