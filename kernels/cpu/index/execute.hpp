#pragma once

#include "kernels/common/tasks/check.hpp"
#include "kernels/common/tasks/index.hpp"

namespace weft::impl::cpu {

void execute(const CheckTask& task);
void execute(const GatherTask& task);
void execute(const ScatterTask& task);
void execute(const CountTask& task);
void execute(const CompactTask& task);
void execute(const RunPositionsTask& task);
void execute(const JoinTask& task);

}  // namespace weft::impl::cpu
