#include "kernels/cuda/scan/scan.hpp"

#include "kernels/cuda/scan/scan_plan.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const ScanTask& task) {
  const ScanPlan plan(task, launcher.properties().compute_units,
                      static_cast<int64_t>(launcher.properties().cache_size));
  const Launcher::Scratch scratch(launcher, plan.scratch_bytes());
  for (int64_t batch = 0; batch < plan.batch_count(); ++batch) {
    KernelPlan launch = plan.plan_batch(batch, scratch.data());
    if (task.offsets) {
      launcher.add_range_report(launch.parameters, task.offsets->complaint);
    } else {
      launch.parameters.add_address(nullptr);
      launch.parameters.add_address(nullptr);
    }
    launcher.launch(std::move(launch));
  }
}

}  // namespace weft::impl::cuda
