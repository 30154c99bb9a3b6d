// A pairwise (tree) reduction. Each group of results folds short chains of tiles, and merges those
// in a binary tree. Threads take whole groups or, if there are few, parts of them. A fold's plain
// form is tried first; where it leaves the range, that part of the input is read again.

#include "kernels/cpu/reduce/execute.hpp"

#include <vector>

#include "kernels/cpu/engine/team.hpp"
#include "kernels/cpu/engine/widest_element.hpp"
#include "kernels/cpu/reduce/reduce_plan.hpp"
#include "kernels/cpu/reduce/tuning.hpp"

namespace weft::impl::cpu {
namespace {

using namespace reduce_tuning;

// One thread's work on groups.
class Folder {
 public:
  explicit Folder(const ReducePlan& plan)
      : plan_(plan),
        runner_(plan.program, {plan.width, plan.steps.full_tile().size()}),
        states_(plan.make_states(1 + plan.tree_depth())),
        results_(2 * plan.width) {}

  void select_group(int64_t group) { count_ = plan_.groups.locate(group, group_).columns; }

  void write_whole_group() {
    const int64_t steps = plan_.steps.count();
    if (fold_plainly(0, steps)) {
      write_results(*plan_.plain, states_.data());
    } else {
      fold_steps(plan_.fold, 0, steps, states_.data());
      write_results(plan_.fold, states_.data());
    }
  }

  // Parts of narrow groups would share a cache line, so each is folded apart and then stored.
  void store_part(int64_t first, int64_t last, uint64_t* states) {
    if (fold_plainly(first, last)) {
      plan_.plain->widen(states, states_.data(), count_);
    } else {
      fold_steps(plan_.fold, first, last, states_.data());
      std::copy_n(states_.data(), plan_.state_words(), states);
    }
  }

  // Merges `parts` consecutive sets of states into the first.
  void merge_parts(uint64_t* states, int64_t parts) const {
    const int64_t words = plan_.state_words();
    for (int64_t gap = 1; gap < parts; gap *= 2) {
      for (int64_t part = 0; part + gap < parts; part += 2 * gap) {
        plan_.fold.merge(states + (part * words), states + ((part + gap) * words), count_);
      }
    }
  }

  void write_results(const FoldLoops& fold, const uint64_t* states) {
    const ReduceTask& task = plan_.task;
    const Operand& output = task.operands.output();
    const DType folded = plan_.folded_dtype();
    WidestElement* results = results_.data();
    fold.finish(results, states, count_, {task.reduced.size(), task.correction});
    if (folded != output.dtype) {
      find_cast_function(folded, output.dtype)(results + plan_.width, results, nullptr, count_);
      results += plan_.width;
    }
    const Tile line{1, count_};
    copy_tile(output.data, group_[task.operands.output_number()],
              reinterpret_cast<const std::byte*>(results), Placement::dense(line), line,
              item_size(output.dtype));
  }

 private:
  // Tries the fold's plain form, if it has one, and tells whether its states are right.
  bool fold_plainly(int64_t first, int64_t last) {
    return plan_.plain != nullptr && fold_steps(*plan_.plain, first, last, states_.data());
  }

  // Sets `states` to the fold of the selected group's steps from `first` up to `last`. The plain
  // form gives up, with false, once it is seen to have left the range.
  bool fold_steps(const FoldLoops& fold, int64_t first, int64_t last, uint64_t* states,
                  size_t depth = 0) {
    if (last - first <= plan_.chain_steps()) {
      fold.clear(states, count_);
      for (int64_t step = first; step < last && !is_decided(states); ++step) {
        add_step(fold, step, states);
      }
    } else {
      uint64_t* second_half = &states_[(depth + 1) * plan_.state_words()];
      const int64_t middle = first + ((last - first) / 2);
      if (!fold_steps(fold, first, middle, states, depth + 1)) {
        return false;
      }
      if (!is_decided(states)) {
        if (!fold_steps(fold, middle, last, second_half, depth + 1)) {
          return false;
        }
        fold.merge(states, second_half, count_);
      }
    }
    return &fold != plan_.plain || depth > k_deepest_check ||
           plan_.plain->stayed_in_range(states, count_);
  }

  // Whether no later step can change the state, which starts with its value.
  [[nodiscard]] bool is_decided(const uint64_t* states) const {
    return plan_.decisive && count_ == 1 &&
           (*reinterpret_cast<const uint8_t*>(states) != 0) == *plan_.decisive;
  }

  void add_step(const FoldLoops& fold, int64_t step, uint64_t* states) {
    Tile tile = plan_.steps.locate(step, placements_);
    const Placement along = placements_[plan_.task.operands.output_number()];
    for (int input = 0; input < plan_.task.operands.input_count(); ++input) {
      Placement& placement = placements_[input];
      placement.offset += group_[input].offset;
      if (plan_.sharing != Sharing::one_result) {
        placement.row_stride = group_[input].column_stride;
      }
      if (plan_.sharing == Sharing::by_columns) {
        std::swap(placement.row_stride, placement.column_stride);
      }
    }
    if (plan_.sharing == Sharing::one_result) {
      fold.add_all(states, runner_.run(tile, placements_), tile, along);
    } else if (plan_.sharing == Sharing::by_rows) {
      tile = {count_, tile.columns};
      fold.add_rows(states, runner_.run(tile, placements_), tile,
                    {along.offset, 0, along.column_stride});
    } else {
      add_columns(fold, states, {tile.columns, count_}, {along.offset, along.column_stride, 0});
    }
  }

  void add_columns(const FoldLoops& fold, uint64_t* states, Tile tile, Placement positions) {
    if (plan_.unbuffered_input < 0) {
      fold.add_columns(states, runner_.run(tile, placements_), tile.columns, tile, positions);
      return;
    }
    Operand input = plan_.task.operands[plan_.unbuffered_input];
    const Placement& placement = placements_[plan_.unbuffered_input];
    input.advance(placement.offset);
    fold.add_columns(states, input.data, placement.row_stride, tile, positions);
  }

  const ReducePlan& plan_;
  BlockRunner runner_;
  Placements group_;
  int64_t count_ = 0;  // of results in the selected group
  Placements placements_;
  ReducePlan::States states_;           // a set for the group, then one for each depth of its tree
  std::vector<WidestElement> results_;  // as folded, then as cast
};

void fold_whole_groups(const ReducePlan& plan) {
  const int64_t grain = k_parallel_grain / (plan.width * plan.task.reduced.size());
  const Team<Folder> team(plan.groups.count(), grain,
                          [&] { return std::make_unique<Folder>(plan); });
  team.for_each(0, plan.groups.count(), [&](Folder& folder, int64_t group) {
    folder.select_group(group);
    folder.write_whole_group();
  });
}

void fold_split_groups(const ReducePlan& plan) {
  const int64_t jobs = plan.groups.count() * plan.parts;
  ReducePlan::States partials = plan.make_states(jobs);
  const auto states_of = [&](int64_t job) { return partials.data() + (job * plan.state_words()); };
  const auto first_step = [&](int64_t part) { return plan.steps.count() * part / plan.parts; };
  parallel_for(jobs, 1, [&](int64_t first, int64_t last) {
    Folder folder(plan);
    for (int64_t job = first; job < last; ++job) {
      folder.select_group(job / plan.parts);
      folder.store_part(first_step(job % plan.parts), first_step((job % plan.parts) + 1),
                        states_of(job));
    }
  });

  Folder folder(plan);
  for (int64_t group = 0; group < plan.groups.count(); ++group) {
    folder.select_group(group);
    folder.merge_parts(states_of(group * plan.parts), plan.parts);
    folder.write_results(plan.fold, states_of(group * plan.parts));
  }
}

}  // namespace

void execute(const ReduceTask& task) {
  const ReducePlan plan(task);
  if (plan.parts == 1) {
    fold_whole_groups(plan);
  } else {
    fold_split_groups(plan);
  }
}

}  // namespace weft::impl::cpu
