// The process's compiles of generated kernels, from being asked for until they are fetched. A key
// stands for a request, which is made only if need be, and on the caller's thread.
#pragma once

#include <functional>

#include "kernels/cuda/jit/compiler.hpp"
#include "kernels/support/digest.hpp"

namespace weft::impl::cuda {

using MakeRequest = std::function<CompileRequest()>;

// Whether the module is on disk, or its job has ended, well or badly. If not, the job is queued or
// running. Throws only bad_alloc.
bool prepare_compiled(const Digest& key, const MakeRequest& make_request);

// As compile(), but it waits for a job that is running, and takes over one that is queued.
CompiledModule fetch_compiled(const Digest& key, const MakeRequest& make_request);

}  // namespace weft::impl::cuda
