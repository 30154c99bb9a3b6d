#include "capi/ops/reduce/reduce.hpp"

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/destination.hpp"
#include "capi/ops/reduce/folding.hpp"

namespace weft::impl {
namespace {

// The entries of `dims` for the axes in `mask`.
Dims pick(const Dims& dims, uint64_t mask) {
  Dims picked;
  for (int axis = 0; axis < dims.size(); ++axis) {
    if (has_axis(mask, axis)) {
      picked.push_back(dims[axis]);
    }
  }
  return picked;
}

Dims with_unit_axes(Dims shape, uint64_t mask) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    shape[axis] = has_axis(mask, axis) ? 1 : shape[axis];
  }
  return shape;
}

void fold_into(Computation& computation, const Folding& folding, const ReduceRequest& request,
               const Dims& shape, uint64_t reduced, const Array& output) {
  ReduceTask task{.program = computation.program(folding.value),
                  .operands = {},
                  .kept = {pick(shape, ~reduced), {}},
                  .reduced = {pick(shape, reduced), {}},
                  .fold = folding.fold,
                  .skip_nan = request.skip_nan && !is_integral(folding.value.dtype),
                  .correction = request.correction};
  for (const auto& [array, name] : computation.inputs()) {
    const Dims strides = broadcast_strides(*array, shape, name);
    task.operands.add_input(array->operand());
    task.kept.strides.push_back(pick(strides, ~reduced));
    task.reduced.strides.push_back(pick(strides, reduced));
  }
  task.operands.add_output(output.operand());
  task.kept.strides.push_back(request.keep_dims ? pick(output.strides, ~reduced) : output.strides);
  // Positions that nobody reads must not keep axes from being joined.
  task.reduced.strides.push_back(task.reports_position() ? row_major_strides(task.reduced.shape)
                                                         : Dims::filled(task.reduced.rank(), 0));
  task.normalize();
  submit(*output.stream, task, computation.inputs(), {&output});
}

}  // namespace

Array reduce(Computation& computation, const Value& value, const ReduceRequest& request,
             const Array* into) {
  check_options(request);
  Stream& stream = stream_for(into, computation.inputs());
  const Dims shape = computation.shape();
  checked_nbytes(shape, DType::uint8);
  const uint64_t reduced = axis_mask(request.axes, shape.size());
  const Folding folding = plan_folding(computation, value, request);

  const bool has_elements = element_count(pick(shape, reduced)) > 0;
  if (!has_elements && !folding.of_nothing) {
    refuse(request.reduction, " of no elements has no value; shape ", shape,
           " is empty along the axes to reduce");
  }
  check_holds_result(into, request.reduction, element_count(pick(shape, reduced)));
  const bool overlaps = overlaps_any(into, computation.inputs());

  const Dims result_shape =
      request.keep_dims ? with_unit_axes(shape, reduced) : pick(shape, ~reduced);
  return produce(into, overlaps, stream, folding.result, result_shape, [&](const Array& output) {
    if (has_elements) {
      fold_into(computation, folding, request, shape, reduced, output);
    } else {
      fill_with(ScalarValue::of(folding.of_nothing.value_or(0)), output);
    }
  });
}

}  // namespace weft::impl
