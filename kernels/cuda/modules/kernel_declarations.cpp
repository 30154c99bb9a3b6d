#include "kernels/cuda/modules/kernel_declarations.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>

#include "kernels/cuda/modules/source_tokens.hpp"

namespace weft::impl::cuda {
namespace {

using Tokens = std::span<const std::string_view>;

bool is_one_of(std::string_view token, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, token) != choices.end();
}

int depth_change(std::string_view token) {
  return (is_one_of(token, {"(", "[", "{", "<"}) ? 1 : 0) -
         (is_one_of(token, {")", "]", "}", ">"}) ? 1 : 0);
}

// The tokens before the first of `stops` that no bracket encloses.
Tokens until(Tokens tokens, std::initializer_list<std::string_view> stops) {
  int depth = 0;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (depth <= 0 && is_one_of(tokens[at], stops)) {
      return tokens.first(at);
    }
    depth += depth_change(tokens[at]);
  }
  return tokens;
}

// The last word is the name if a type comes before it.
std::string parameter_name(Tokens tokens) {
  std::vector<std::string_view> words;
  for (const std::string_view token : until(tokens, {"=", "["})) {
    if (!is_one_of(token, {"const", "volatile", "struct", "enum", "__restrict__", "__restrict",
                           "__grid_constant__"})) {
      words.push_back(token);
    }
  }
  const bool named =
      words.size() > 1 && is_identifier(words.back()) && words[words.size() - 2] != ":" &&
      !is_one_of(words.back(), {"char", "short", "int", "long", "unsigned", "double"});
  return std::string(named ? words.back() : "");
}

// `tokens` start after the opening parenthesis.
std::vector<std::string> parameter_names(Tokens tokens) {
  std::vector<std::string> names;
  tokens = until(tokens, {")"});
  while (!tokens.empty()) {
    const Tokens parameter = until(tokens, {","});
    names.push_back(parameter_name(parameter));
    tokens = tokens.subspan(std::min(parameter.size() + 1, tokens.size()));
  }
  return names;
}

// `tokens` start at __global__. Attributes such as __launch_bounds__(256) may precede the name.
void add_declaration(Tokens tokens, const std::string& scope,
                     std::vector<KernelDeclaration>& declarations) {
  tokens = until(tokens, {"{", ";"});
  for (size_t at = 1; at + 1 < tokens.size(); ++at) {
    const std::string_view word = tokens[at];
    if (tokens[at + 1] == "(" && is_identifier(word) && !word.ends_with("__")) {
      declarations.push_back({.scope = scope,
                              .identifier = std::string(word),
                              .parameter_names = parameter_names(tokens.subspan(at + 2))});
      return;
    }
  }
}

}  // namespace

std::vector<KernelDeclaration> find_kernel_declarations(std::string_view source) {
  const std::vector<std::string_view> tokens = source_tokens(source);
  std::vector<KernelDeclaration> declarations;
  std::vector<std::string> scopes{""};  // one for each open brace
  std::string opening;                  // the namespace that the next brace opens
  for (size_t at = 0; at < tokens.size(); ++at) {
    const Tokens rest = Tokens(tokens).subspan(at);
    if (rest[0] == "__global__") {
      add_declaration(rest, scopes.back(), declarations);
    } else if (rest[0] == "namespace") {
      for (const std::string_view part : until(rest.subspan(1), {"{", ";"})) {
        opening += part;
      }
    } else if (rest[0] == "{") {
      scopes.push_back(scopes.back() + opening + (opening.empty() ? "" : "::"));
      opening.clear();
    } else if (rest[0] == ";") {
      opening.clear();
    } else if (rest[0] == "}" && scopes.size() > 1) {
      scopes.pop_back();
    }
  }
  return declarations;
}

}  // namespace weft::impl::cuda
