#include "capi/fusion/planner/index_map.hpp"

#include "kernels/common/iteration_space.hpp"

namespace weft::impl::fusion {
namespace {

// A step's kept axes, joined where possible, from the output's longest stride to its shortest, and
// turned so that those are positive. The output is operand 0.
struct WrittenSpace {
  explicit WrittenSpace(const Step& step) : space{pick(step.shape, ~step.reduced), {}} {
    add(step, step.output());
    for (const View& input : step.inputs) {
      add(step, input);
    }
    for (int axis = 0; axis < space.rank(); ++axis) {
      if (space.strides[0][axis] < 0) {
        reverse(axis);
      }
    }
    space.collapse(0);
  }

  // Of the output's element that lies so many bytes into its buffer.
  [[nodiscard]] std::optional<Dims> index_at(int64_t offset) const {
    int64_t rest = offset - views[0].offset;
    Dims index;
    for (int axis = 0; rest >= 0 && axis < space.rank(); ++axis) {
      const int64_t step = space.strides[0][axis] * item_size(views[0].dtype);
      index.push_back(step > 0 ? std::min(rest / step, space.shape[axis] - 1) : 0);
      rest -= index.back() * step;
    }
    return rest == 0 ? std::optional(index) : std::nullopt;
  }

  [[nodiscard]] int64_t distance(int operand, const Dims& index) const {
    int64_t elements = 0;
    for (int axis = 0; axis < space.rank(); ++axis) {
      elements += index[axis] * space.strides[operand][axis];
    }
    return elements;
  }

  IterationSpace space;
  Views views;  // their strides are in `space`

 private:
  void add(const Step& step, const View& view) {
    views.push_back({view.buffer, view.dtype, view.offset, {}});
    space.strides.push_back(pick(view.strides, ~step.reduced));
  }

  void reverse(int axis) {
    for (int operand = 0; operand < views.size(); ++operand) {
      int64_t& stride = space.strides[operand][axis];
      views[operand].offset += stride * (space.shape[axis] - 1) * item_size(views[operand].dtype);
      stride = -stride;
    }
  }
};

}  // namespace

std::optional<Views> follow(const Step& step, const View& read, const Dims& shape) {
  if (step.reduced == 0 && shape == step.shape && read == step.output()) {
    return Views(step.inputs);
  }
  if (read.dtype != step.output().dtype) {
    return std::nullopt;
  }
  const WrittenSpace written(step);
  const std::optional<Dims> origin = written.index_at(read.offset);
  if (!origin) {
    return std::nullopt;
  }
  Views inputs;
  for (int operand = 1; operand < written.views.size(); ++operand) {
    inputs.push_back(written.views[operand]);
    inputs.back().offset += written.distance(operand, *origin) * item_size(inputs.back().dtype);
  }

  // One step along an axis gives its direction. If no sum of such moves leaves the written shape,
  // none carries from one axis into the next, and so they add up.
  Dims least = *origin;
  Dims most = *origin;
  for (int axis = 0; axis < shape.size(); ++axis) {
    std::optional<Dims> move =
        written.index_at(read.offset + (read.strides[axis] * item_size(read.dtype)));
    if (!move) {
      return std::nullopt;
    }
    for (int along = 0; along < move->size(); ++along) {
      int64_t& places = (*move)[along];
      places -= (*origin)[along];
      int64_t reach = 0;
      if (__builtin_mul_overflow(places, shape[axis] - 1, &reach) || reach < -least[along] ||
          reach >= written.space.shape[along] - most[along]) {
        return std::nullopt;
      }
      (reach < 0 ? least : most)[along] += reach;
    }
    for (int input = 0; input < inputs.size(); ++input) {
      inputs[input].strides.push_back(written.distance(input + 1, *move));
    }
  }
  return inputs;
}

}  // namespace weft::impl::fusion
