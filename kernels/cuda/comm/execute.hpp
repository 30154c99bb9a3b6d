#pragma once

#include "kernels/common/communicator.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

inline void execute(const Launcher& launcher, const CommTask& task) {
  task.communicator->run(task.pattern, launcher.stream());
}

}  // namespace weft::impl::cuda
