#pragma once

#include "kernels/common/random_task.hpp"

namespace weft::impl::cpu {

void execute(const RandomTask& task);

}  // namespace weft::impl::cpu
