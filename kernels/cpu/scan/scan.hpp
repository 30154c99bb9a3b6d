#pragma once

#include "kernels/common/scan_tasks.hpp"

namespace weft::impl::cpu {

void execute(const ScanTask& task);
void execute(const RunsTask& task);

}  // namespace weft::impl::cpu
