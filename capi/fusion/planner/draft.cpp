#include "capi/fusion/planner/draft.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "capi/fusion/planner/step_builder.hpp"
#include "capi/fusion/planner/tuning.hpp"
#include "kernels/common/tasks/reduce.hpp"

namespace weft::impl::fusion {
namespace {

using namespace planner_tuning;

// A model as far as it sets an order: it has no buffer, and its offset is its misalignment.
View bare_model(const View& model, std::span<const Buffer> buffers) {
  return {View::k_positions, model.dtype,
          (buffers[model.buffer].misalignment + model.offset) % k_buffer_alignment, model.strides};
}

// The axis along which a view's neighbours lie nearest, or -1.
int densest_axis(const View& view) {
  int densest = -1;
  for (int axis = 0; axis < view.strides.size(); ++axis) {
    const int64_t stride = std::abs(view.strides[axis]);
    if (stride > 0 && (densest < 0 || stride <= std::abs(view.strides[densest]))) {
      densest = axis;
    }
  }
  return densest;
}

// Copies the programs of a draft's instances into one.
class Assembler {
 public:
  Assembler(Kernel& kernel, Steps steps, std::span<const Read> reads, int instances)
      : kernel_(kernel), builder_(kernel.work), steps_(steps), reads_(reads), results_(instances) {}

  void add(int number, const Instance& instance) {
    const Step& step = *steps_[instance.step];
    const int result = step.program.results[0];
    if (!instance.is_list) {
      results_[number] = copy_up_to(result, instance, 0);
      return;
    }
    Node fold = step.program.nodes[result];
    const int64_t length = element_count(pick(step.shape, step.reduced));
    SmallVector<int, k_longest_list> values;
    for (int place = 0; place < length; ++place) {
      values.push_back(copy_up_to(fold.arguments[0], instance, place * step.inputs.size()));
    }
    fold.kind = NodeKind::fold_list;
    results_[number] = builder_.add(fold, values);
    kernel_.parameters.push_back({results_[number], instance.step, result});
  }

  void store(const Draft::Store& store) { builder_.store(results_[store.instance], store.view); }

 private:
  int copy_up_to(int last, const Instance& instance, int first_read) {
    const Program& program = steps_[instance.step]->program;
    SmallVector<int, 32> copies;
    for (int index = 0; index <= last; ++index) {
      const Node& node = program.nodes[index];
      SmallVector<int, 3> arguments;
      for (const int argument : program.arguments_of(node)) {
        arguments.push_back(copies[argument]);
      }
      if (node.kind == NodeKind::input) {
        const Read& read = reads_[instance.reads[first_read + node.input]];
        copies.push_back(read.computed_by >= 0 ? results_[read.computed_by]
                                               : builder_.read(read.view));
      } else if (node.kind == NodeKind::uniform) {
        copies.push_back(uniform(instance.step, index));
      } else {
        copies.push_back(builder_.add(node, arguments));
        if (node.has_parameter()) {
          kernel_.parameters.push_back({copies.back(), instance.step, index});
        }
      }
    }
    return copies.back();
  }

  // All instances of a step share it.
  int uniform(int step, int index) {
    const auto [entry, is_new] = uniforms_.try_emplace({step, index});
    if (is_new) {
      entry->second = builder_.add(steps_[step]->program.nodes[index], {});
      kernel_.parameters.push_back({entry->second, step, index});
    }
    return entry->second;
  }

  Kernel& kernel_;
  StepBuilder builder_;
  Steps steps_;
  std::span<const Read> reads_;
  std::vector<int> results_;  // of each instance
  std::map<std::pair<int, int>, int> uniforms_;
};

}  // namespace

std::optional<Rows> Draft::rows_with(const Step& reduction, bool is_used,
                                     std::span<const Read> reads,
                                     std::span<const Buffer> buffers) const {
  if (reduction.reduced == 0 ||
      (rows.axes != 0 && (rows.axes != reduction.reduced || rows.is_short != reduction.is_short))) {
    return std::nullopt;
  }
  Rows with = rows;
  with.axes = reduction.reduced;
  with.is_short = reduction.is_short;
  if (with.is_short) {
    return with;
  }
  if (folds == ReduceTask::k_most_folds ||
      (rows.rounds && reduction.rounds() && rows.model != bare_model(reduction.model, buffers))) {
    return std::nullopt;
  }
  if (rows.axes == 0 || (reduction.rounds() && !rows.rounds)) {
    with.model = bare_model(reduction.model, buffers);
  }
  with.rounds |= reduction.rounds();
  with.is_staged |= is_used || is_in_place;
  const auto crosses = [&](const View& view) { return is_crossed_by(view, with); };
  if ((with.is_staged && !can_stage(with)) || std::ranges::any_of(stores, crosses, &Store::view) ||
      std::ranges::any_of(loads, [&](int load) { return crosses(reads[load].view); })) {
    return std::nullopt;
  }
  return with;
}

bool Draft::can_stage(const Rows& with) const {
  const int first = std::countr_zero(with.axes);
  return with.axes == (uint64_t{1} << shape.size()) - (uint64_t{1} << first) &&
         element_count(pick(shape, with.axes)) <= ReduceTask::k_longest_staged_row &&
         (!with.rounds || is_row_major(shape, with.model.strides, first));
}

bool Draft::is_crossed_by(const View& view, const Rows& with) const {
  const int along = with.is_staged ? shape.size() - 1 : densest_axis(with.model);
  return along >= 0 && !view.is_position() && densest_axis(view) != along &&
         std::abs(view.strides[along]) >= k_least_crossing_stride &&
         view.element_count(shape) >= element_count(shape) / k_most_crossing_repeats;
}

int Draft::copies_of(const View& view, const Rows& with) const {
  const bool is_unrolled = with.is_short && (with.axes & ~view.repeated_axes()) != 0;
  return is_unrolled ? static_cast<int>(element_count(pick(shape, with.axes))) : 1;
}

Kernel Draft::finish(Steps steps, std::span<const Read> reads) const {
  Kernel kernel;
  kernel.reason = reason;
  const auto count = static_cast<int>(instances.size());
  Assembler assembler(kernel, steps, reads, count);
  for (int number = count - 1; number >= 0; --number) {
    assembler.add(number, instances[number]);
    if (kernel.steps.empty() || kernel.steps.back() != instances[number].step) {
      kernel.steps.push_back(instances[number].step);
    }
  }
  std::for_each(stores.rbegin(), stores.rend(),
                [&](const Store& store) { assembler.store(store); });

  Step& work = kernel.work;
  work.shape = shape;
  // It may have taken on rows for a reduction that did not follow.
  if (folds > 0 || std::ranges::any_of(work.outputs, [](const View& output) {
        return output.repeated_axes() != 0;
      })) {
    work.reduced = rows.axes;
    work.is_short = rows.is_short;
    work.model = rows.is_staged && !rows.rounds
                     ? View{View::k_positions, DType::float32, 0, row_major_strides(shape)}
                     : rows.model;
  }
  return kernel;
}

}  // namespace weft::impl::fusion
