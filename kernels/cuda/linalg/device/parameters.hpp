#pragma once

#include "kernels/cuda/device/parameters.hpp"
#include "kernels/scalar/mending.hpp"

namespace weft::impl::cuda {

struct MendingParameters {
  scalar::Mending mending;
  GlobalPtr<uint8_t> room;  // a column for each block
};

}  // namespace weft::impl::cuda
