#include "kernels/cuda/scan/execute.hpp"

#include "kernels/cuda/scan/plans.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const ScanTask& task) {
  const ScanPlan plan(task, launcher.properties().compute_units,
                      static_cast<int64_t>(launcher.properties().cache_size));
  const Launcher::Scratch scratch(launcher, plan.scratch_bytes());
  for (int64_t batch = 0; batch < plan.batch_count(); ++batch) {
    KernelPlan launch = plan.plan_batch(batch, scratch.data());
    launch.parameters.add_report(task.offsets ? task.offsets->report : RangeReport());
    launcher.launch(std::move(launch));
  }
}

}  // namespace weft::impl::cuda
