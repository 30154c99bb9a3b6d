#include "capi/ops/formula/expression.hpp"

namespace weft::impl {

Expression::Expression(std::string text, std::vector<std::string> names)
    : Counted(k_tag),
      text_(std::move(text)),
      names_(std::move(names)),
      formula_(parse_formula(text_, names_)) {}

Value Expression::build(Computation& computation, std::span<const Array* const> inputs) const {
  SmallVector<Value, 64> values;
  const auto value_of = [&](const Term& term) {
    const auto argument = [&](int i) {
      return term.arguments[i] == Term::k_absent ? nullptr : &values[term.arguments[i]];
    };
    switch (term.kind) {
      case TermKind::input:
        return computation.input(*inputs[term.input], names_[term.input]);
      case TermKind::literal:
        return Computation::literal(term.literal);
      case TermKind::apply:
        return computation.apply(term.op, values[term.arguments[0]],
                                 values[term.arguments[info(term.op).arity - 1]]);
      case TermKind::cast:
        return computation.cast(values[term.arguments[0]], term.dtype);
      case TermKind::where:
        return computation.where(values[term.arguments[0]], values[term.arguments[1]],
                                 values[term.arguments[2]]);
      default:
        return computation.clip(values[term.arguments[0]], argument(1), argument(2));
    }
  };

  for (const Term& term : formula_.terms) {
    try {
      values.push_back(value_of(term));
    } catch (const Error& error) {
      fail(error.code(), "at column ", term.column, " of the formula: ", error.what());
    }
  }
  return values.back();
}

}  // namespace weft::impl
