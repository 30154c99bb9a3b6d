#pragma once

#include "kernels/common/user_code.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

// A user's own kernel.
inline void execute(const Launcher& launcher, const LaunchTask& task) {
  launcher.launch(task);
}

}  // namespace weft::impl::cuda
