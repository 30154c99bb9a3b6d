// Folds that have one order share a pass. Threads take whole groups of its results or, if there are
// few, parts of them.

#include "kernels/cpu/reduce/execute.hpp"

#include "kernels/cpu/engine/team.hpp"
#include "kernels/cpu/reduce/pass.hpp"
#include "kernels/cpu/reduce/stages.hpp"

namespace weft::impl::cpu {
namespace {

// A pass with all the memory that it needs.
class ReadyPass {
 public:
  ReadyPass(const ReduceTask& task, const FoldPlans& folds, const std::optional<FoldOrder>& owed,
            bool stores)
      : pass_(task, folds, owed, stores),
        team_(jobs(), grain(), [this] { return make_folder(); }),
        parts_(pass_.order.parts > 1 ? jobs() * merger_->part_bytes() : 0) {}

  void run() const {
    if (pass_.order.parts == 1) {
      fold_whole_groups();
    } else {
      fold_split_groups();
    }
  }

 private:
  [[nodiscard]] int64_t jobs() const { return pass_.order.groups.count() * pass_.order.parts; }
  [[nodiscard]] int64_t grain() const {
    return k_parallel_grain / (pass_.order.width() * pass_.task.reduced.size());
  }

  std::unique_ptr<PassFolder> make_folder() {
    auto folder = std::make_unique<PassFolder>(pass_);
    merger_ = folder.get();
    return folder;
  }

  void fold_whole_groups() const {
    const FoldOrder& order = pass_.order;
    team_.for_each(0, jobs(), [&](PassFolder& folder, int64_t number) {
      const Range group = order.groups[number];
      folder.fold_group(group, 0, order.steps.count());
      folder.write_results(group);
    });
  }

  void fold_split_groups() const {
    const FoldOrder& order = pass_.order;
    const auto part_of = [&](int64_t job) { return parts_.data() + (job * merger_->part_bytes()); };
    const auto first_step = [&](int64_t part) { return order.steps.count() * part / order.parts; };
    team_.for_each(0, jobs(), [&](PassFolder& folder, int64_t job) {
      const int64_t part = job % order.parts;
      folder.fold_group(order.groups[job / order.parts], first_step(part), first_step(part + 1));
      folder.store_part(part_of(job));
    });
    for (int64_t group = 0; group < order.groups.count(); ++group) {
      merger_->merge_parts(order.groups[group].count, part_of(group * order.parts));
      merger_->write_results(order.groups[group]);
    }
  }

  Pass pass_;
  PassFolder* merger_ = nullptr;  // any of the team
  Team<PassFolder> team_;
  AlignedBytes parts_;
};

// All passes are made before any runs, so that running out of memory leaves nothing written.
void run_passes(const ReduceTask& task, const FoldPlans& folds, bool is_first) {
  FoldPlans sharing;
  FoldPlans others;
  std::optional<FoldOrder> owed;
  for (const FoldPlan& fold : folds) {
    const std::optional<FoldOrder> order = fold.rounds ? FoldOrder::of_model(task, fold) : owed;
    owed = owed ? owed : order;
    (order == owed ? sharing : others).push_back(fold);
  }
  const ReadyPass pass(task, sharing, owed, is_first);
  if (!others.empty()) {
    run_passes(task, others, false);
  }
  pass.run();
}

}  // namespace

void execute(const ReduceTask& task) {
  if (task.is_staged()) {
    execute_in_stages(task);
    return;
  }
  FoldPlans folds;
  for (const int node : task.folds()) {
    folds.push_back({task, node});
  }
  run_passes(task, folds, true);
}

}  // namespace weft::impl::cpu
