// The source text of generated kernels.
#pragma once

#include "kernels/cuda/jit/compiler.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

// The kernels' names, in the order of their passes.
std::vector<std::string> entry_names(const KernelTemplate& kernel);

// `parameter_words` lets the source check that the host and the GPU agree on the parameters.
CompileRequest compile_request(const KernelSpec& spec, int parameter_words, int architecture);

// Whether a module's kernels wait by themselves for the one before them on the stream. They can
// then be started while that one ends, which saves about a microsecond each.
bool can_start_early(std::string_view ptx);

}  // namespace weft::impl::cuda
