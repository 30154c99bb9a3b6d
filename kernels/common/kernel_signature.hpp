// What is known about a user's kernel without a GPU.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/common/dtype.hpp"

namespace weft::impl {

// Numbered as in the ABI.
enum class ParameterKind : uint8_t { pointer = 1, view, scalar, structure, unknown };

struct Parameter {
  uint64_t nbytes = 0;
  ParameterKind kind = ParameterKind::unknown;
  std::optional<DType> dtype;
  int rank = 0;
  // These three describe the elements of a pointer or a view.
  bool is_const = false;
  uint64_t element_size = 1;
  uint64_t element_alignment = 1;
  std::string name;
};

// As a declaration, such as "const float32* x".
void append_text(std::string& text, const Parameter& parameter);

// A kernel's symbol, taken apart.
struct KernelName {
  explicit KernelName(const std::string& symbol);

  std::string qualified;   // as "heat::step<float>"
  std::string parameters;  // as "(float*, int)"; empty for an extern "C" kernel

  // With no scope and no template arguments.
  [[nodiscard]] std::string_view identifier() const;
};

struct KernelSignature {
  std::string symbol;
  std::string name;
  std::vector<std::string> spellings;  // every name that finds it, without spaces
  std::vector<Parameter> parameters;

  // Parameters of these sizes, and of unknown kind.
  KernelSignature(std::string kernel_symbol, const std::vector<uint64_t>& parameter_sizes);

  void add_spelling(std::string_view spelling);
  [[nodiscard]] bool answers_to(std::string_view spelling) const;
};

// Adds the parameter types to the names of overloads, and sorts by name.
void settle_names(std::vector<KernelSignature>& kernels);

// A user's compiled or loaded code.
struct ModuleContents {
  std::string image;
  std::string ptx;
  std::string log;
  std::vector<KernelSignature> kernels;
};

}  // namespace weft::impl
