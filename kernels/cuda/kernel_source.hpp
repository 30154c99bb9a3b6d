// The source text of generated kernels.
#pragma once

#include "kernels/cuda/compiler.hpp"
#include "kernels/cuda/kernel_plan.hpp"

namespace weft::impl::cuda {

// The kernels' names, in the order of their passes.
std::vector<std::string> entry_names(const KernelTemplate& kernel);

// `parameter_words` lets the source check that the host and the GPU agree on the parameters.
CompileRequest compile_request(const KernelSpec& spec, int parameter_words, int architecture);

}  // namespace weft::impl::cuda
