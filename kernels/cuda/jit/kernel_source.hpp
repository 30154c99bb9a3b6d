// The source text of generated kernels.
#pragma once

#include "kernels/cuda/jit/compiler.hpp"
#include "kernels/cuda/jit/kernel_plan.hpp"

namespace weft::impl::cuda {

std::string entry_name(const KernelTemplate& kernel, int pass);

// A module with the kernel of one pass or, by default, those of all. The source checks that the
// host and the GPU agree on the parameters.
CompileRequest compile_request(const KernelPlan& plan, int architecture,
                               std::optional<int> only_pass = std::nullopt);

// Whether a module's kernels wait by themselves for the one before them on the stream. They can
// then be started while that one ends, which saves about a microsecond each.
bool can_start_early(std::string_view ptx);

}  // namespace weft::impl::cuda
