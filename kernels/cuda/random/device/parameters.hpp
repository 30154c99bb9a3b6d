#pragma once

#include "kernels/cuda/device/parameters.hpp"
#include "kernels/scalar/distributions.hpp"

namespace weft::impl::cuda {

struct RandomParameters {
  scalar::DrawSettings settings;
  GlobalPtr<unsigned long long> counter;
  Address output;
  int64_t size;
  GlobalPtr<uint64_t> reserved;  // the first Philox block of this fill
};

}  // namespace weft::impl::cuda
