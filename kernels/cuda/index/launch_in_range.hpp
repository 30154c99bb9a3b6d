#pragma once

#include "kernels/cuda/index/large_values.hpp"
#include "kernels/cuda/launch/launcher.hpp"

namespace weft::impl::cuda {

// Calls launch_usual(memory), and then adds any large values that it may set aside.
template <class Task, class LaunchUsual>
void launch_in_range(const Launcher& launcher, const Task& task, const LaunchUsual& launch_usual) {
  if (range_guard(task) != RangeGuard::set_aside) {
    launch_usual(LargeValueMemory{});
    return;
  }
  const Launcher::Scratch scratch(launcher, LargeValueMemory::nbytes(task));
  const LargeValueMemory memory{AnyAddress(scratch.data())};
  launcher.fill_bytes(scratch.data(), 0, sizeof(LargeValueProgress));
  launch_usual(memory);
  launcher.launch(plan_large_values(task, launcher.properties(), memory));
}

}  // namespace weft::impl::cuda
