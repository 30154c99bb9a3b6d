#pragma once

#include <string_view>
#include <vector>

#include "kernels/common/kernel_signature.hpp"

namespace weft::impl::cuda {

// The kernels that NVRTC's PTX defines, with the sizes of their parameters.
std::vector<KernelSignature> find_ptx_entries(std::string_view ptx);

}  // namespace weft::impl::cuda
