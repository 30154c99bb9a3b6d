#include "kernels/cuda/search/execute.hpp"

#include "kernels/cuda/index/launch_in_range.hpp"
#include "kernels/cuda/launch/planned_launch.hpp"
#include "kernels/cuda/search/plans.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const HistogramTask& task) {
  if (task.bins > 0) {
    launcher.fill_bytes(task.totals, 0, task.bins * item_size(total_dtype(task.tally)));
  }
  launch_in_range(launcher, task, [&](LargeValueMemory large) {
    const auto plan = [&](ScratchLayout* scratch) {
      return plan_histogram(task, launcher.properties(), scratch, large);
    };
    if (!launch_if_memory_allows(launcher,
                                 [&](ScratchLayout& scratch) { return plan(&scratch); })) {
      launcher.launch(plan(nullptr).front());
    }
  });
}

void execute(const Launcher& launcher, const SearchTask& task) {
  if (!launch_if_memory_allows(launcher, [&](ScratchLayout& scratch) {
        return KernelPlans{plan_search(task, launcher.properties(), &scratch)};
      })) {
    launcher.launch(plan_search(task, launcher.properties(), nullptr));
  }
}

void execute(const Launcher& launcher, const HashTask& task) {
  launcher.launch(plan_hashing(task, launcher.properties()));
}

}  // namespace weft::impl::cuda
