#pragma once

#include "kernels/common/communicator.hpp"

namespace weft::impl::cpu {

inline void execute(const CommTask& task) {
  task.communicator->run(task.pattern, nullptr);
}

}  // namespace weft::impl::cpu
