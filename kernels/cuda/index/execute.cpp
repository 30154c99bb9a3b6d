#include "kernels/cuda/index/execute.hpp"

#include "kernels/cuda/index/plans.hpp"

namespace weft::impl::cuda {
namespace {

AddReport reporting_to(const Launcher& launcher) {
  return [&launcher](Parameters& parameters, const char* message) {
    launcher.add_range_report(parameters, message);
  };
}

}  // namespace

void execute(const Launcher& launcher, const GatherTask& task) {
  launcher.launch(plan_gather(task, reporting_to(launcher)));
}

void execute(const Launcher& launcher, const ScatterTask& task) {
  if (task.repeatable && needs_sorting(task)) {
    fail(ErrorCode::unsupported, "WEFT_INDEX_REPEATABLE is not available on a GPU");
  }
  launcher.launch(plan_scatter(task, launcher.properties(), reporting_to(launcher)));
}

void execute(const Launcher& launcher, const CountTask& task) {
  launcher.launch(plan_count(task));
}

void execute(const Launcher& launcher, const CompactTask& task) {
  launcher.launch(plan_compact(task));
}

void execute(const Launcher& launcher, const RunPositionsTask& task) {
  launcher.launch(plan_run_positions(task, reporting_to(launcher)));
}

}  // namespace weft::impl::cuda
