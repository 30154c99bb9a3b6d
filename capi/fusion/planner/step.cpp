#include "capi/fusion/planner/step.hpp"

#include "capi/fusion/planner/tuning.hpp"

namespace weft::impl::fusion {

uint64_t View::repeated_axes() const {
  uint64_t mask = 0;
  for (int axis = 0; axis < strides.size(); ++axis) {
    mask |= strides[axis] == 0 ? uint64_t{1} << axis : 0;
  }
  return mask;
}

int64_t View::element_count(const Dims& shape) const {
  int64_t count = 1;
  for (int axis = 0; axis < shape.size(); ++axis) {
    count *= strides[axis] != 0 ? shape[axis] : 1;
  }
  return count;
}

void Step::choose_order() {
  using namespace planner_tuning;
  const int64_t length = impl::element_count(pick(shape, reduced));
  is_short =
      length == 1 || (length <= k_longest_list && length * inputs.size() < k_most_operands_ever &&
                      length * weight_of(program) <= k_most_weight);
  if (is_short) {
    return;
  }
  const auto bytes_of = [&](const View& input) {
    return static_cast<double>(input.element_count(shape)) * item_size(input.dtype);
  };
  model = *std::ranges::max_element(inputs, {}, bytes_of);
}

void Step::make_fill() noexcept {
  for (int axis = shape.size() - 1; axis >= 0; --axis) {
    if (((reduced >> axis) & 1U) != 0) {
      shape.erase(axis);
      outputs[0].strides.erase(axis);
    }
  }
  program.nodes.truncate(1);
  program.nodes[0] = {.kind = NodeKind::uniform, .dtype = output().dtype};
  program.results[0] = 0;
  inputs.truncate(0);
  reduced = 0;
  is_short = false;
  model.buffer = View::k_positions;
}

Dims pick(const Dims& dims, uint64_t mask) {
  Dims picked;
  append_picked(picked, dims, mask);
  return picked;
}

SmallVector<int64_t, k_longest_list> list_offsets(const Step& step, const View& view) {
  const Dims extents = pick(step.shape, step.reduced);
  const Dims strides = pick(view.strides, step.reduced);
  SmallVector<int64_t, k_longest_list> offsets;
  for (int64_t position = 0; position < element_count(extents); ++position) {
    int64_t offset = 0;
    int64_t rest = position;
    for (int axis = extents.size() - 1; axis >= 0; --axis) {
      offset += rest % extents[axis] * strides[axis];
      rest /= extents[axis];
    }
    offsets.push_back(offset);
  }
  return offsets;
}

}  // namespace weft::impl::fusion
