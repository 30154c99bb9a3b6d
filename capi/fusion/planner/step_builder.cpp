#include "capi/fusion/planner/step_builder.hpp"

#include <algorithm>

namespace weft::impl::fusion {

int StepBuilder::read(const View& view) {
  // A task's positions count from 0.
  if (view.is_position() && view.offset != 0) {
    const int from_zero = read({view.buffer, view.dtype, 0, view.strides});
    const auto origin = static_cast<uint64_t>(view.offset / item_size(view.dtype));
    const std::array terms{
        from_zero, add({.kind = NodeKind::uniform, .dtype = view.dtype, .bits = origin}, {})};
    return add({.kind = NodeKind::apply, .dtype = view.dtype, .op = Op::add}, terms);
  }
  const auto number = std::ranges::find(step_.inputs, view) - step_.inputs.begin();
  if (number == step_.inputs.size()) {
    step_.inputs.push_back(view);
    input_nodes_.push_back(step_.program.nodes.size());
    step_.program.nodes.push_back(
        {.kind = NodeKind::input,
         .dtype = view.dtype == DType::boolean ? DType::uint8 : view.dtype,
         .input = static_cast<uint16_t>(number)});
  }
  return input_nodes_[static_cast<int>(number)];
}

int StepBuilder::add(Node node, std::span<const int> arguments) {
  Program& program = step_.program;
  // Bools are cast as they are read, which a value that was never stored does not need.
  if (node.kind == NodeKind::cast && program.nodes[arguments[0]].dtype == node.dtype) {
    return arguments[0];
  }
  if (node.kind == NodeKind::fold_list) {
    node.arguments = {static_cast<uint16_t>(program.lists.size()),
                      static_cast<uint16_t>(arguments.size()), 0};
    for (const int argument : arguments) {
      program.lists.push_back(static_cast<uint16_t>(argument));
    }
  } else {
    std::ranges::copy(arguments, node.arguments.begin());
  }
  if (!node.has_parameter()) {
    const int after = arguments.empty() ? 0 : std::ranges::max(arguments) + 1;
    const Node* equal = std::find(program.nodes.begin() + after, program.nodes.end(), node);
    if (equal != program.nodes.end()) {
      return static_cast<int>(equal - program.nodes.begin());
    }
  }
  program.nodes.push_back(node);
  return program.nodes.size() - 1;
}

void StepBuilder::store(int node, const View& output) {
  step_.program.results.push_back(node);
  step_.outputs.push_back(output);
}

namespace {

// One for each place along the reduced axes, or one for all.
using Copies = SmallVector<int, k_longest_list>;

int copy_at(const Copies& copies, int place) {
  return copies[copies.size() > 1 ? place : 0];
}

template <class Visit>
void each_place(const Step& step, const View& view, const Visit& visit) {
  const auto offsets = list_offsets(step, view);
  const bool moves = (step.reduced & ~view.repeated_axes()) != 0;
  View placed{view.buffer, view.dtype, 0, pick(view.strides, ~step.reduced)};
  for (int place = 0; place < (moves ? offsets.size() : 1); ++place) {
    placed.offset = view.offset + (offsets[place] * item_size(view.dtype));
    visit(place, placed);
  }
}

}  // namespace

void unroll(const Step& step, Step& unrolled, SmallVector<int, 64>* origins) {
  unrolled.shape = pick(step.shape, ~step.reduced);
  const auto length = static_cast<int>(element_count(pick(step.shape, step.reduced)));
  StepBuilder builder(unrolled);
  SmallVector<Copies, 16> copies_of;
  for (Node node : step.program.nodes) {
    const std::span<const uint16_t> arguments = step.program.arguments_of(node);
    Copies copies;
    Copies taken;
    if (node.kind == NodeKind::input) {
      each_place(step, step.inputs[node.input],
                 [&](int /*place*/, const View& view) { copies.push_back(builder.read(view)); });
    } else if (node.kind == NodeKind::fold) {
      for (int place = 0; place < length; ++place) {
        taken.push_back(copy_at(copies_of[arguments[0]], place));
      }
      node.kind = NodeKind::fold_list;
      copies.push_back(builder.add(node, taken));
    } else {
      const bool varies = std::ranges::any_of(
          arguments, [&](int argument) { return copies_of[argument].size() > 1; });
      for (int place = 0; place < (varies ? length : 1); ++place) {
        taken.truncate(0);
        for (const int argument : arguments) {
          taken.push_back(copy_at(copies_of[argument], place));
        }
        copies.push_back(builder.add(node, taken));
      }
    }
    while (origins != nullptr && origins->size() < unrolled.program.nodes.size()) {
      origins->push_back(copies_of.size());
    }
    copies_of.push_back(copies);
  }
  for (int output = 0; output < step.outputs.size(); ++output) {
    each_place(step, step.outputs[output], [&](int place, const View& view) {
      builder.store(copy_at(copies_of[step.program.results[output]], place), view);
    });
  }
}

}  // namespace weft::impl::fusion
