#pragma once

#include "kernels/common/tasks/random.hpp"

namespace weft::impl::cpu {

void execute(const RandomTask& task);

}  // namespace weft::impl::cpu
