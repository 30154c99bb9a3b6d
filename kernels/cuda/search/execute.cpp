#include "kernels/cuda/search/execute.hpp"

#include "kernels/cuda/search/plans.hpp"

namespace weft::impl::cuda {

void execute(const Launcher& launcher, const HistogramTask& task) {
  KernelPlan plan = plan_histogram(task, launcher.properties());
  launcher.add_range_report(plan.parameters, task.complaint());
  if (task.bins > 0) {
    launcher.fill_bytes(task.totals, 0, task.bins * item_size(total_dtype(task.tally)));
  }
  launcher.launch(plan);
}

void execute(const Launcher& launcher, const SearchTask& task) {
  launcher.launch(plan_search(task, launcher.properties()));
}

}  // namespace weft::impl::cuda
