#include "kernels/cuda/index/execute.hpp"
#include "kernels/cuda/index/tuning.hpp"

#include "kernels/cuda/index/claims.hpp"
#include "kernels/cuda/index/launch_in_range.hpp"
#include "kernels/cuda/index/plans.hpp"
#include "kernels/cuda/launch/planned_launch.hpp"
#include "kernels/cuda/sort/execute.hpp"

namespace weft::impl::cuda {
namespace {

template <class Task, class... More>
bool launch_grouped(const Launcher& launcher, const Task& task, More... more) {
  return launch_if_memory_allows(launcher, [&](ScratchLayout& scratch) {
    return plan_grouped(task, launcher.properties(), scratch, more...);
  });
}

// Sorting would add in another order, so it must not stand in when memory is short.
bool launch_repeatable_sums(const Launcher& launcher, const ScatterTask& task,
                            LargeValueMemory large) {
  const auto plan = [&](ScratchLayout& scratch) {
    return plan_repeatable_sums(task, launcher.properties(), scratch, large);
  };
  ScratchLayout needs;
  if (plan(needs).empty()) {
    return false;
  }
  launch_planned(launcher, Launcher::Scratch(launcher, needs.nbytes()), plan);
  return true;
}

// The slots of a task's values, sorted stably, and the order that this gives the values.
struct SortedSlots {
  SortedSlots(const Launcher& launcher, const ScatterTask& task)
      : keys(launcher, task.space.size() * item_size(SortedLists::key_dtype(task))),
        order(launcher, task.space.size() * sizeof(int64_t)) {
    const int64_t count = task.space.size();
    const DType key_dtype = SortedLists::key_dtype(task);
    const Launcher::Scratch unsorted(launcher, count * item_size(key_dtype));
    launcher.launch(
        plan_sorted_scatter(task, SortedPass::list, {unsorted.data(), nullptr, nullptr}, 0));
    execute(launcher, SortTask{.input = {unsorted.data(), key_dtype},
                               .rows = 1,
                               .length = count,
                               .kept = count,
                               .values = keys.data(),
                               .indices = order.data<int64_t>()});
  }

  Launcher::Scratch keys;
  Launcher::Scratch order;
};

// It takes about 24 bytes of scratch memory for each value.
void scatter_sorted(const Launcher& launcher, const ScatterTask& task, LargeValueMemory large) {
  const int64_t count = task.space.size();
  const SortedSlots sorted(launcher, task);
  const Launcher::Scratch partials(launcher, count * partial_size(task));
  const SortedLists lists{sorted.keys.data(), sorted.order.data<int64_t>(), partials.data()};
  const auto run = [&](SortedPass pass, int64_t spacing = 0) {
    launcher.launch(plan_sorted_scatter(task, pass, lists, spacing, large));
  };
  run(SortedPass::fetch);
  for (int64_t spacing = 1; spacing < count; spacing *= index_tuning::k_fan_in) {
    run(SortedPass::fold, spacing);
  }
  run(SortedPass::finish);
}

void scatter_by_claims(const Launcher& launcher, const ScatterTask& task) {
  const Claims claims(task, launcher.properties());
  if (claims.entries() == ClaimEntries::sorted) {
    const SortedSlots sorted(launcher, claims.as_scatter(nullptr));
    launcher.launch(claims.plan_winners(sorted.keys.data(), sorted.order.data<int64_t>()));
    return;
  }
  const Launcher::Scratch entries(launcher, claims.nbytes());
  const ScatterTask claiming = claims.as_scatter(entries.data());
  if (claims.entries() == ClaimEntries::hashed) {
    launcher.launch(plan_hashed_totals(claiming, launcher.properties()));
  } else {
    launcher.fill_bytes(entries.data(), 0, claims.nbytes());
    execute(launcher, claiming);
  }
  launcher.launch(claims.plan_winners(entries.data()));
}

void scatter(const Launcher& launcher, const ScatterTask& task, LargeValueMemory large) {
  if (needs_sorting(task, launcher.properties())) {
    if (!launch_repeatable_sums(launcher, task, large)) {
      scatter_sorted(launcher, task, large);
    }
  } else if (!launch_grouped(launcher, task, large)) {
    launcher.launch(plan_scatter(task, launcher.properties(), large));
  }
}

}  // namespace

void execute(const Launcher& launcher, const CheckTask& task) {
  launcher.launch(plan_check(task));
}

void execute(const Launcher& launcher, const GatherTask& task) {
  if (!launch_grouped(launcher, task)) {
    launcher.launch(plan_gather(task));
  }
}

void execute(const Launcher& launcher, const ScatterTask& task) {
  if (Claims::are_needed(task)) {
    scatter_by_claims(launcher, task);
  } else {
    launch_in_range(launcher, task,
                    [&](LargeValueMemory large) { scatter(launcher, task, large); });
  }
}

void execute(const Launcher& launcher, const CountTask& task) {
  launcher.launch(plan_count(task));
}

void execute(const Launcher& launcher, const CompactTask& task) {
  launcher.launch(plan_compact(task));
}

void execute(const Launcher& launcher, const RunPositionsTask& task) {
  launcher.launch(plan_run_positions(task));
}

void execute(const Launcher& launcher, const JoinTask& task) {
  for (std::span rest(task.pieces); !rest.empty();) {
    const size_t count = std::min<size_t>(rest.size(), JoinParameters::k_most_pieces);
    launcher.launch(plan_join(task, rest.first(count)));
    rest = rest.subspan(count);
  }
}

}  // namespace weft::impl::cuda
