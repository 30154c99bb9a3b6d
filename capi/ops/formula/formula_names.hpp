// What the names in a formula stand for. Functions and values do not hide each other, so an input
// may be called "sign".
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "capi/ops/formula/formula.hpp"
#include "capi/ops/formula/formula_tokenizer.hpp"

namespace weft::impl {

// An absent bound of clip.
inline constexpr std::string_view k_none = "None";

void check_input_names(std::span<const std::string> names);

// The term that each name was last given.
using AssignedNames = std::map<std::string_view, int>;

// The input or constant called `name`. The assigned names only serve as suggestions.
Term value_term(const Token& name, std::span<const std::string> inputs,
                const AssignedNames& assigned);

// A call of the function `name`, with no arguments yet.
Term call_term(const Token& name, std::span<const std::string> inputs);

int argument_count(const Term& term);

}  // namespace weft::impl
