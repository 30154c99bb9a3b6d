// A reduction is cut into groups of neighbouring results. Each group folds its tiles as a tree
// whose form depends only on the task, so the number of threads does not change a bit of the
// result.

#include "kernels/cpu/reduce.hpp"

#include <bit>
#include <optional>
#include <vector>

#include "kernels/cpu/block_program.hpp"
#include "kernels/cpu/fold_functions.hpp"
#include "kernels/cpu/team.hpp"

namespace weft::impl::cpu {
namespace {

// The most values, or tiles, that are added one after another to a state.
constexpr int64_t k_longest_chain = 32;
// Rows this short fill no vectors, so their tile is turned, and each takes one lane.
constexpr int64_t k_longest_turned_row = 16;
// With fewer groups than this, each is split so that all threads have work.
constexpr int64_t k_least_jobs = 64;
// A part of a split group reads at least this many times the bytes of its states.
constexpr int64_t k_input_per_state_byte = 256;

// How a tile's values are shared among the results of a group.
enum class Sharing : uint8_t { by_rows, by_columns, one_result };

using States = std::vector<uint64_t>;

struct Plan {
  explicit Plan(const ReduceTask& reduction);

  [[nodiscard]] States make_states(int64_t sets) const { return States(sets * state_words()); }
  [[nodiscard]] int64_t state_words() const {
    return ceil_divide(width * fold.state_size, sizeof(uint64_t));
  }

  [[nodiscard]] DType folded_dtype() const {
    if (task.reports_position()) {
      return DType::int64;
    }
    return (task.fold == Fold::sum ? task.program : values).result_dtype();
  }

  // The most steps that are added one after another.
  [[nodiscard]] int64_t chain_steps() const {
    const int64_t links_per_step = sharing == Sharing::by_columns ? steps.full_tile().size() : 1;
    return std::max<int64_t>(k_longest_chain / links_per_step, 1);
  }
  [[nodiscard]] int64_t tree_depth() const {
    return std::bit_width(static_cast<uint64_t>(ceil_divide(steps.count(), chain_steps()) - 1));
  }

  const ReduceTask& task;
  Program values;  // what is folded
  BlockProgram program;
  FoldFunctions fold;
  Sharing sharing;
  int64_t width;         // of a group
  int unbuffered_input;  // whose columns are folded where they lie, or -1
  TileGrid groups;
  // The reduced axes that tiles step along. If results share a tile, a step covers one axis of it.
  TileGrid steps;
  int64_t parts;
  std::optional<bool> decisive;
};

bool is_integer_cast(const Program& program, int node) {
  const Node& cast = program.nodes[node];
  return cast.kind == NodeKind::cast && is_integer(cast.dtype) &&
         !is_float(program.nodes[cast.arguments[0]].dtype);
}

bool is_truth_of_bytes(const Program& program, int node) {
  const Node& cast = program.nodes[node];
  return cast.kind == NodeKind::cast && cast.dtype == DType::boolean &&
         program.nodes[cast.arguments[0]].dtype == DType::uint8;
}

// A sum widens narrow integers by itself, far faster than a cast before it does. And the extreme of
// bytes has the truth of the extreme of their truths.
Program without_needless_cast(const ReduceTask& task) {
  Program program = task.program;
  if ((task.fold == Fold::min || task.fold == Fold::max) &&
      is_truth_of_bytes(program, program.result) && task.operands.back().dtype == DType::boolean) {
    program.result = program.nodes[program.result].arguments[0];
  }
  // Unsigned integers come to int64 by way of uint64.
  for (int node = program.result; task.fold == Fold::sum && is_integer_cast(program, node);) {
    node = program.nodes[node].arguments[0];
    if (item_size(program.nodes[node].dtype) < item_size(DType::int64)) {
      program.result = node;
      break;
    }
  }
  return program;
}

Sharing choose_sharing(const ReduceTask& task, int64_t capacity) {
  const bool has_tiny_rows = task.reduced.rank() == 1 &&
                             task.reduced.size() <= k_longest_turned_row &&
                             task.kept.shape.back() > task.reduced.size();
  if (task.keeps_innermost() || has_tiny_rows) {
    return Sharing::by_columns;
  }
  const bool has_short_rows = task.reduced.rank() == 1 && 2 * task.reduced.size() <= capacity;
  return has_short_rows ? Sharing::by_rows : Sharing::one_result;
}

int64_t group_width(const ReduceTask& task, Sharing sharing, int64_t capacity, int state_size) {
  int64_t most = 1;
  if (task.keeps_innermost()) {
    // States of several fields are costly to update, so they take several rows at once.
    most = state_size > 8 ? capacity / 8
                          : std::min(capacity, BlockProgram::k_usual_buffer_bytes / state_size);
  } else if (sharing != Sharing::one_result) {
    most = capacity / task.reduced.size();
  }
  return std::min(most, task.kept.shape.back());
}

// Long pieces of rows that need no computing gain nothing by a copy to a buffer, and without one a
// tile can have more of them.
int find_unbuffered_input(const ReduceTask& task, const Program& values, int64_t width) {
  constexpr int64_t k_least_width = 128;
  const Node& node = values.nodes[values.result];
  if (node.kind != NodeKind::input || !task.keeps_innermost() || width < k_least_width) {
    return -1;
  }
  const auto input = static_cast<int>(node.bits);
  return !task.operands[input].is_position() && task.kept.strides[input].back() == 1 ? input : -1;
}

// The bool that decides an extreme as soon as it is met, as a true one does for `any`.
std::optional<bool> decisive_value(const ReduceTask& task) {
  // Steps over several axes need not come in the order of their positions.
  if (task.program.result_dtype() != DType::boolean ||
      (task.reports_position() && task.reduced.rank() > 1)) {
    return std::nullopt;
  }
  return task.fold == Fold::max || task.fold == Fold::argmax;
}

TileGrid line_grid(const IterationSpace& space, int64_t length) {
  const int64_t columns = std::min(length, space.shape.back());
  return {space, columns, columns};
}

Plan::Plan(const ReduceTask& reduction)
    : task(reduction),
      values(without_needless_cast(task)),
      program(values, task.operands),
      fold(find_fold_functions(task.fold, values.result_dtype(), task.skip_nan)),
      sharing(choose_sharing(task, program.capacity())),
      width(group_width(task, sharing, program.capacity(), fold.state_size)),
      unbuffered_input(find_unbuffered_input(task, values, width)),
      groups(line_grid(task.kept, width)),
      steps(sharing == Sharing::one_result
                ? TileGrid(task.reduced, program.capacity(), program.capacity())
                : line_grid(task.reduced, std::max(program.capacity() / width,
                                                   unbuffered_input >= 0 ? k_longest_chain : 1))),
      decisive(decisive_value(task)) {
  const int64_t length = task.reduced.size();
  const int64_t affordable = std::min(length / (k_input_per_state_byte * fold.state_size),
                                      length * width / k_parallel_grain);
  parts =
      std::clamp<int64_t>(std::min(k_least_jobs / groups.count(), affordable), 1, steps.count());
}

// One thread's work on groups.
class Folder {
 public:
  explicit Folder(const Plan& plan)
      : plan_(plan),
        runner_(plan.program, {plan.width, plan.steps.full_tile().size()}),
        states_(plan.make_states(1 + plan.tree_depth())),
        results_(2 * plan.width) {}

  // Room for the selected group's.
  uint64_t* states() { return states_.data(); }

  void select_group(int64_t group) { count_ = plan_.groups.locate(group, group_).columns; }

  // Sets `states` to the fold of the selected group's steps from `first` up to `last`.
  void fold_steps(int64_t first, int64_t last, uint64_t* states, size_t depth = 0) {
    if (last - first <= plan_.chain_steps()) {
      plan_.fold.clear(states, count_);
      for (int64_t step = first; step < last && !is_decided(states); ++step) {
        add_step(step, states);
      }
      return;
    }
    uint64_t* second_half = &states_[(depth + 1) * plan_.state_words()];
    const int64_t middle = first + ((last - first) / 2);
    fold_steps(first, middle, states, depth + 1);
    if (!is_decided(states)) {
      fold_steps(middle, last, second_half, depth + 1);
      plan_.fold.merge(states, second_half, count_);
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

  void write_results(const uint64_t* states) {
    const ReduceTask& task = plan_.task;
    const Operand& output = task.operands.back();
    const DType folded = plan_.folded_dtype();
    uint64_t* results = results_.data();
    plan_.fold.finish(results, states, count_, {task.reduced.size(), task.correction});
    if (folded != output.dtype) {
      find_cast_function(folded, output.dtype)(results + plan_.width, results, nullptr, count_);
      results += plan_.width;
    }
    const Tile line{1, count_};
    copy_tile(output.data, group_.back(), reinterpret_cast<const std::byte*>(results),
              Placement::dense(line), line, item_size(output.dtype));
  }

 private:
  // Whether no later step can change the state, which starts with its value.
  [[nodiscard]] bool is_decided(const uint64_t* states) const {
    return plan_.decisive && count_ == 1 &&
           (*reinterpret_cast<const uint8_t*>(states) != 0) == *plan_.decisive;
  }

  void add_step(int64_t step, uint64_t* states) {
    Tile tile = plan_.steps.locate(step, placements_);
    const Placement along = placements_.back();
    for (int input = 0; input < plan_.task.input_count(); ++input) {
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
      plan_.fold.add_all(states, runner_.run(tile, placements_), tile, along);
    } else if (plan_.sharing == Sharing::by_rows) {
      tile = {count_, tile.columns};
      plan_.fold.add_rows(states, runner_.run(tile, placements_), tile,
                          {along.offset, 0, along.column_stride});
    } else {
      add_columns(states, {tile.columns, count_}, {along.offset, along.column_stride, 0});
    }
  }

  void add_columns(uint64_t* states, Tile tile, Placement positions) {
    if (plan_.unbuffered_input < 0) {
      plan_.fold.add_columns(states, runner_.run(tile, placements_), tile.columns, tile, positions);
      return;
    }
    Operand input = plan_.task.operands[plan_.unbuffered_input];
    const Placement& placement = placements_[plan_.unbuffered_input];
    input.advance(placement.offset);
    plan_.fold.add_columns(states, input.data, placement.row_stride, tile, positions);
  }

  const Plan& plan_;
  BlockRunner runner_;
  Placements group_;
  int64_t count_ = 0;  // of results in the selected group
  Placements placements_;
  States states_;  // a set for the group, then one for each depth of its tree
  std::vector<uint64_t> results_;
};

void fold_whole_groups(const Plan& plan) {
  const int64_t grain = k_parallel_grain / (plan.width * plan.task.reduced.size());
  const Team<Folder> team(plan.groups.count(), grain,
                          [&] { return std::make_unique<Folder>(plan); });
  team.for_each(0, plan.groups.count(), [&](Folder& folder, int64_t group) {
    folder.select_group(group);
    folder.fold_steps(0, plan.steps.count(), folder.states());
    folder.write_results(folder.states());
  });
}

void fold_split_groups(const Plan& plan) {
  const int64_t jobs = plan.groups.count() * plan.parts;
  States partials = plan.make_states(jobs);
  const auto states_of = [&](int64_t job) { return partials.data() + (job * plan.state_words()); };
  const auto first_step = [&](int64_t part) { return plan.steps.count() * part / plan.parts; };
  parallel_for(jobs, 1, [&](int64_t first, int64_t last) {
    Folder folder(plan);
    // Parts of narrow groups would share a cache line, so each is folded apart and then stored.
    for (int64_t job = first; job < last; ++job) {
      folder.select_group(job / plan.parts);
      folder.fold_steps(first_step(job % plan.parts), first_step((job % plan.parts) + 1),
                        folder.states());
      std::copy_n(folder.states(), plan.state_words(), states_of(job));
    }
  });

  Folder folder(plan);
  for (int64_t group = 0; group < plan.groups.count(); ++group) {
    folder.select_group(group);
    folder.merge_parts(states_of(group * plan.parts), plan.parts);
    folder.write_results(states_of(group * plan.parts));
  }
}

}  // namespace

void execute(const ReduceTask& task) {
  const Plan plan(task);
  if (plan.parts == 1) {
    fold_whole_groups(plan);
  } else {
    fold_split_groups(plan);
  }
}

}  // namespace weft::impl::cpu
