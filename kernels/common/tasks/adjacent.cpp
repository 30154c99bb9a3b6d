#include "kernels/common/tasks/adjacent.hpp"

namespace weft::impl {

ElementwiseTask AdjacentTask::pairs() const {
  const Dims& input_strides = space.strides[0];
  const Dims& output_strides = space.strides[1];
  Operand element = input;
  Operand neighbour = input;
  Operand result = output;
  if (left) {
    element.advance(input_strides[axis]);
    result.advance(output_strides[axis]);
  } else {
    neighbour.advance(input_strides[axis]);
  }

  ElementwiseTask task{program,
                       {{element, neighbour}, {result}},
                       {space.shape, {input_strides, input_strides, output_strides}}};
  --task.space.shape[axis];
  task.normalize();
  return task;
}

ElementwiseTask AdjacentTask::unpaired_edge() const {
  const DType stored = input.dtype == DType::boolean ? DType::uint8 : input.dtype;
  ElementwiseTask task{{}, {{{input.data, stored}}, {output}}, space};
  task.program.nodes = {{NodeKind::input, stored}, {NodeKind::cast, input.dtype}};
  task.program.results = {1};
  if (!left) {
    for (int i = 0; i < 2; ++i) {
      task.operands[i].advance(space.strides[i][axis] * (space.shape[axis] - 1));
    }
  }
  task.space.shape[axis] = 1;
  task.normalize();
  return task;
}

}  // namespace weft::impl
