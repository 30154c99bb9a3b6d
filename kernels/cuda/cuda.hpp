// The CUDA backend, as the runtime sees it. absent.cpp stands in for it in a build without CUDA.
#pragma once

#include <memory>

#include "kernels/common/backend.hpp"

namespace weft::impl::cuda {

// 0 if the driver cannot be used.
int device_count();

// Throws NO_DEVICE with the reason.
std::unique_ptr<Backend> make_backend(int ordinal);

}  // namespace weft::impl::cuda
