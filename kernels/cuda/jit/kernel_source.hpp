// The source text of generated kernels.
#pragma once

#include "kernels/cuda/jit/compiler.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// The kernels' names, in the order of their passes.
std::vector<std::string> entry_names(const KernelTemplate& kernel);

// `parameter_words` lets the source check that the host and the GPU agree on the parameters.
CompileRequest compile_request(const KernelSpec& spec, int parameter_words, int architecture);

// The body of a function that computes a program. It reads uniform values from `uniforms`.
struct ProgramText {
  std::string body;
  int uniform_count = 0;
};

// `read_input` gives the expression for an input node.
ProgramText program_text(const Program& program, std::string (*read_input)(const Node& node));

// It has no class template. Its one setting is the width of a packet.
inline constexpr KernelTemplate k_contiguous{
    "kernels/cuda/elementwise/device/contiguous.cuh", "Contiguous", {"run"}};

// The definition of `struct Kernel` for it.
std::string contiguous_source(const KernelSpec& spec);

// Whether a module's kernels wait by themselves for the one before them on the stream. They can
// then be started while that one ends, which saves about a microsecond each.
bool can_start_early(std::string_view ptx);

}  // namespace weft::impl::cuda
