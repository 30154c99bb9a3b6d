#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::impl::cuda {

// What only the source says about a kernel.
struct KernelDeclaration {
  std::string scope;  // as "heat::"
  std::string identifier;
  std::vector<std::string> parameter_names;  // empty for a parameter that has none
};

// Reads the source as written, so it misses kernels that macros make, and finds those that #if
// leaves out. Nothing that is checked at a launch depends on it.
std::vector<KernelDeclaration> find_kernel_declarations(std::string_view source);

}  // namespace weft::impl::cuda
