// Pending work as the planner sees it: programs over numbered buffers, with no device and no
// memory.
#pragma once

#include "kernels/common/dims.hpp"
#include "kernels/common/program.hpp"
#include "kernels/support/recycled.hpp"

namespace weft::impl::fusion {

// Elements of a buffer, one for each place in some shape.
struct View {
  // Stands for no memory: an int64 whose value is its own offset, in elements.
  static constexpr int k_positions = -1;

  int buffer = k_positions;
  DType dtype = DType::int64;
  int64_t offset = 0;  // in bytes
  Dims strides;

  [[nodiscard]] bool is_position() const { return buffer == k_positions; }
  // A bit for each axis that it does not move along.
  [[nodiscard]] uint64_t repeated_axes() const;
  // The places of `shape`, not counting those axes.
  [[nodiscard]] int64_t element_count(const Dims& shape) const;

  friend bool operator==(const View&, const View&) = default;
};

// What one call asked for, or several that are fused. A call's step has one output, which overlaps
// an input only by being exactly the same elements. If it reduces, its result is its only fold.
struct Step : Recycled<Step> {
  Program program;
  Dims shape;            // no extent is 0 or 1
  uint64_t reduced = 0;  // a bit for each axis that `fold` nodes run along
  SmallVector<View, 3> inputs;
  SmallVector<View, 1> outputs;

  // Whether its folds are unrolled into lists, which gives them one order wherever they are fused.
  bool is_short = false;
  // For other folds: see ReduceTask. A fused step's has no buffer.
  View model;

  [[nodiscard]] const View& output() const { return outputs[0]; }
  [[nodiscard]] bool is_reduction() const { return program.result().kind == NodeKind::fold; }
  [[nodiscard]] bool rounds() const {
    return is_reduction() &&
           impl::rounds(program.result().fold, program.folded_dtype(program.result()));
  }

  // Sets `is_short` and `model` for a call's reduction, from the rest.
  void choose_order();

  // Has a call's step write zeros instead, and read nothing.
  void make_fill() noexcept;

  template <class Self, class Visit>
  static void each_buffer(Self& step, const Visit& visit) {
    const auto visit_view = [&](auto& view) {
      if (!view.is_position()) {
        visit(view.buffer);
      }
    };
    for (auto& input : step.inputs) {
      visit_view(input);
    }
    for (auto& output : step.outputs) {
      visit(output.buffer);
    }
    visit_view(step.model);
  }
};

// The entries of `dims` for the axes in `mask`.
Dims pick(const Dims& dims, uint64_t mask);

inline void append_picked(Dims& picked, std::span<const int64_t> dims, uint64_t mask) {
  for (const int64_t entry : dims) {
    if ((mask & 1U) != 0) {
      picked.push_back(entry);
    }
    mask >>= 1U;
  }
}

// How many elements a view moves from the first of a fold's values to each, in row-major order.
SmallVector<int64_t, k_longest_list> list_offsets(const Step& step, const View& view);

}  // namespace weft::impl::fusion
