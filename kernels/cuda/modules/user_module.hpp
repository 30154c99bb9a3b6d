#pragma once

#include "kernels/common/kernel_signature.hpp"
#include "kernels/cuda/jit/compiler.hpp"

namespace weft::impl::cuda {

// Compiles a user's source and finds out each kernel's parameters. The request's name expressions
// are the templates to instantiate. No GPU is needed.
ModuleContents compile_user_module(const CompileRequest& request);

}  // namespace weft::impl::cuda
