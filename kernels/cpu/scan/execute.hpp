#pragma once

#include "kernels/common/tasks/adjacent.hpp"
#include "kernels/common/tasks/scan.hpp"

namespace weft::impl::cpu {

void execute(const AdjacentTask& task);
void execute(const ScanTask& task);
void execute(const RunsTask& task);

}  // namespace weft::impl::cpu
