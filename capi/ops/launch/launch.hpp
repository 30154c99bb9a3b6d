// Launching a user's kernel.
#pragma once

#include <array>
#include <optional>

#include "capi/ops/launch/kernel_arguments.hpp"
#include "capi/runtime/module.hpp"

namespace weft::impl {

// As the caller gave it, unchecked.
struct LaunchShape {
  std::array<int64_t, 3> grid{1, 1, 1};
  std::array<int64_t, 3> block{1, 1, 1};
  // In the place of the grid. A block of 0 threads along x is then Weft's to choose.
  std::optional<int64_t> thread_count;
  uint64_t shared_nbytes = 0;
};

int default_block_size(const LoadedKernel& kernel);

// A null stream is the arguments' own.
void launch(const Kernel& kernel, Stream* chosen_stream, const LaunchShape& shape,
            KernelArguments& arguments);

}  // namespace weft::impl
