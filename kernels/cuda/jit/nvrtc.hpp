// NVRTC, opened on first use. If it cannot be opened, each function throws UNSUPPORTED.
#pragma once

#include <string>
#include <vector>

#include "kernels/cuda/jit/compiler.hpp"
#include "kernels/support/digest.hpp"

namespace weft::impl::cuda {

struct NvrtcIdentity {
  std::string description;
  Digest digest;  // differs between releases
};

const NvrtcIdentity& nvrtc_identity();

// The options that NVRTC is given for a request: Weft's own and the request's.
std::vector<std::string> nvrtc_options(const CompileRequest& request);

CompiledModule run_nvrtc(const CompileRequest& request);

// Compiles a trivial kernel, unless the process has compiled one already. The first compile must
// not be in the background: it touches signal handlers, which the host might be changing, and makes
// globals that exit() would destroy under it.
void warm_up_nvrtc(int architecture);

}  // namespace weft::impl::cuda
