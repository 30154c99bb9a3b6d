#pragma once

#include "kernels/common/tasks/check.hpp"
#include "kernels/common/tasks/index.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const CheckTask& task);
void execute(const Launcher& launcher, const GatherTask& task);
void execute(const Launcher& launcher, const ScatterTask& task);
void execute(const Launcher& launcher, const CountTask& task);
void execute(const Launcher& launcher, const CompactTask& task);
void execute(const Launcher& launcher, const RunPositionsTask& task);
void execute(const Launcher& launcher, const JoinTask& task);

}  // namespace weft::impl::cuda
