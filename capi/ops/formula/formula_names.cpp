#include "capi/ops/formula/formula_names.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/support/characters.hpp"

namespace weft::impl {
namespace {

std::array<std::pair<std::string_view, ScalarValue>, 6> constants() {
  return {{
      {"True", ScalarValue::of(true)},
      {"False", ScalarValue::of(false)},
      {"pi", ScalarValue::of(std::numbers::pi)},
      {"e", ScalarValue::of(std::numbers::e)},
      {"inf", ScalarValue::of(std::numeric_limits<double>::infinity())},
      {"nan", ScalarValue::of(std::numeric_limits<double>::quiet_NaN())},
  }};
}

std::optional<Term> find_value(std::string_view name, std::span<const std::string> inputs) {
  if (const auto input = std::ranges::find(inputs, name); input != inputs.end()) {
    return Term{.kind = TermKind::input, .input = static_cast<int>(input - inputs.begin())};
  }
  for (const auto& [constant, value] : constants()) {
    if (constant == name) {
      return Term{.kind = TermKind::literal, .literal = value};
    }
  }
  return std::nullopt;
}

std::optional<Term> find_function(std::string_view name) {
  if (const auto op = find_op(name)) {
    return Term{.kind = TermKind::apply, .op = *op};
  }
  if (const auto dtype = find_dtype(name)) {
    return Term{.kind = TermKind::cast, .dtype = *dtype};
  }
  if (name == "where") {
    return Term{.kind = TermKind::where};
  }
  if (name == "clip") {
    return Term{.kind = TermKind::clip};
  }
  return std::nullopt;
}

std::vector<std::string_view> value_names(std::span<const std::string> inputs,
                                          const AssignedNames& assigned) {
  std::vector<std::string_view> names(inputs.begin(), inputs.end());
  for (const auto& entry : assigned) {
    names.push_back(entry.first);
  }
  for (const auto& constant : constants()) {
    names.push_back(constant.first);
  }
  return names;
}

std::vector<std::string_view> function_names() {
  std::vector<std::string_view> names(op_names().begin(), op_names().end());
  names.emplace_back("where");
  names.emplace_back("clip");
  for (const DTypeInfo& dtype : k_dtypes) {
    names.emplace_back(dtype.name);
  }
  return names;
}

bool is_identifier(std::string_view name) {
  return !name.empty() && starts_name(name.front()) && std::ranges::all_of(name, continues_name);
}

}  // namespace

void check_input_names(std::span<const std::string> names) {
  if (names.size() > k_max_formula_inputs) {
    refuse("there are ", names.size(), " names, but a formula has at most ", k_max_formula_inputs,
           " inputs");
  }
  for (size_t i = 0; i < names.size(); ++i) {
    const std::string& name = names[i];
    const auto refuse_name = [&](const auto&... reason) {
      refuse("names[", i, "] is ", quoted_text(name), ", ", reason...);
    };
    if (name.size() > k_max_formula_bytes) {
      refuse_name("which is longer than the limit of ", k_max_formula_bytes, " bytes");
    }
    if (!is_identifier(name)) {
      refuse_name("but a name is ASCII letters, digits and underscores, and starts with no digit");
    }
    if (is_logic_keyword(name) || name == k_none) {
      refuse_name("which is a keyword");
    }
    const auto first = static_cast<size_t>(std::ranges::find(names, name) - names.begin());
    if (first != i) {
      refuse_name("a duplicate of names[", first, "]");
    }
  }
}

Term value_term(const Token& name, std::span<const std::string> inputs,
                const AssignedNames& assigned) {
  if (std::optional<Term> term = find_value(name.text, inputs)) {
    term->column = name.column;
    return *term;
  }
  if (find_function(name.text)) {
    refuse_at(name.column, name, " is a function, and needs its arguments in brackets");
  }
  refuse_at(name.column, "unknown name ", name,
            suggestion(name.text, value_names(inputs, assigned)));
}

Term call_term(const Token& name, std::span<const std::string> inputs) {
  if (std::optional<Term> term = find_function(name.text)) {
    term->column = name.column;
    return *term;
  }
  if (find_value(name.text, inputs)) {
    refuse_at(name.column, name, " is a value, not a function; write * to multiply");
  }
  if (name.text == "min" || name.text == "max") {
    // The nearest names, fmin and fmax, treat NaN differently from what was meant.
    refuse_at(name.column, "unknown function ", name, "; the elementwise one is \"", name.text,
              "imum\"");
  }
  refuse_at(name.column, "unknown function ", name, suggestion(name.text, function_names()));
}

int argument_count(const Term& term) {
  switch (term.kind) {
    case TermKind::apply:
      return info(term.op).arity;
    case TermKind::cast:
      return 1;
    case TermKind::where:
    case TermKind::clip:
      return 3;
    default:
      return 0;
  }
}

}  // namespace weft::impl
