#include "kernels/common/kernel_signature.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>

#include "kernels/support/text.hpp"

namespace weft::impl {
namespace {

// Empty for a symbol that is not mangled.
std::string demangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) {
    return "";
  }
  const std::unique_ptr<char, void (*)(void*)> buffer(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  std::string text = buffer ? buffer.get() : "";
  constexpr std::string_view k_unnamed = "(anonymous namespace)::";
  for (size_t at = text.find(k_unnamed); at != std::string::npos; at = text.find(k_unnamed, at)) {
    text.erase(at, k_unnamed.size());
  }
  return text;
}

// The text before the bracketed group that ends it, or all of it if there is none.
std::string_view before_last_group(std::string_view text, char open, char close) {
  if (text.ends_with(close)) {
    int depth = 0;
    for (size_t at = text.size(); at-- > 0;) {
      depth += (text[at] == close ? 1 : 0) - (text[at] == open ? 1 : 0);
      if (depth == 0) {
        return text.substr(0, at);
      }
    }
  }
  return text;
}

std::string without_spaces(std::string_view text) {
  std::string result(text);
  std::erase(result, ' ');
  return result;
}

std::string element_text(const Parameter& parameter) {
  const std::string_view qualifier = parameter.is_const ? "const " : "";
  if (!parameter.dtype) {
    return parameter.element_size == 1
               ? text_of(qualifier, "void")
               : text_of(qualifier, "struct of ", parameter.element_size, " bytes");
  }
  const uint64_t components = parameter.element_size / item_size(*parameter.dtype);
  return text_of(qualifier, *parameter.dtype, components > 1 ? text_of('[', components, ']') : "");
}

std::string type_text(const Parameter& parameter) {
  switch (parameter.kind) {
    case ParameterKind::pointer:
      return text_of(element_text(parameter), '*');
    case ParameterKind::view:
      return text_of("View<", element_text(parameter), ", ", parameter.rank, '>');
    case ParameterKind::scalar:
      return element_text(parameter);
    case ParameterKind::structure:
      return text_of("struct of ", parameter.nbytes, " bytes");
    default:
      return text_of(parameter.nbytes, " bytes");
  }
}

}  // namespace

void append_text(std::string& text, const Parameter& parameter) {
  text += text_of(type_text(parameter), parameter.name.empty() ? "" : " ", parameter.name);
}

KernelName::KernelName(const std::string& symbol) {
  const std::string declaration = demangled(symbol);
  std::string_view head = before_last_group(declaration, '(', ')');
  parameters = declaration.substr(head.size());
  // Only a template's symbol holds the return type.
  if (constexpr std::string_view k_void = "void "; head.starts_with(k_void)) {
    head.remove_prefix(k_void.size());
  }
  qualified = declaration.empty() ? symbol : head;
}

std::string_view KernelName::identifier() const {
  const std::string_view name = before_last_group(qualified, '<', '>');
  return name.substr(name.find_last_of(':') + 1);
}

KernelSignature::KernelSignature(std::string kernel_symbol,
                                 const std::vector<uint64_t>& parameter_sizes)
    : symbol(std::move(kernel_symbol)) {
  const KernelName parts(symbol);
  name = parts.qualified;
  add_spelling(symbol);
  add_spelling(parts.qualified);
  add_spelling(parts.qualified + parts.parameters);
  for (const uint64_t nbytes : parameter_sizes) {
    parameters.emplace_back().nbytes = nbytes;
  }
}

void KernelSignature::add_spelling(std::string_view spelling) {
  spellings.push_back(without_spaces(spelling));
}

bool KernelSignature::answers_to(std::string_view spelling) const {
  return std::ranges::find(spellings, without_spaces(spelling)) != spellings.end();
}

void settle_names(std::vector<KernelSignature>& kernels) {
  std::map<std::string, int> uses;
  for (const KernelSignature& kernel : kernels) {
    ++uses[kernel.name];
  }
  for (KernelSignature& kernel : kernels) {
    if (uses[kernel.name] > 1) {
      kernel.name += KernelName(kernel.symbol).parameters;
    }
  }
  std::ranges::sort(kernels, {}, &KernelSignature::name);
}

}  // namespace weft::impl
