#include "capi/ops/scan/difference.hpp"

#include <algorithm>
#include <array>

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/overlap.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/scan/tuning.hpp"
#include "kernels/common/tasks/adjacent.hpp"

namespace weft::impl {
namespace {

using scan_tuning::k_orders_in_one_pass;

// One program over order + 1 shifted views, which subtracts in the order that repeated passes
// would.
Array diff_in_one_pass(const Array& x, int axis, int order, const Array* into) {
  const Op op = x.dtype == DType::boolean ? Op::not_equal : Op::subtract;
  std::array<Array, k_orders_in_one_pass + 1> shifted;
  std::array<Value, k_orders_in_one_pass + 1> values;
  Computation computation;
  for (int shift = 0; shift <= order; ++shift) {
    shifted[shift] = narrow(x, axis, shift, x.shape[axis] - order);
    values[shift] = computation.input(shifted[shift], "x");
  }
  for (int remaining = order; remaining > 0; --remaining) {
    for (int i = 0; i < remaining; ++i) {
      values[i] = computation.apply(op, values[i + 1], values[i]);
    }
  }
  return evaluate(computation, values[0], into);
}

}  // namespace

Array adjacent_difference(Op op, const Array& x, int32_t axis, Side side, const Array* into) {
  check_arity(op, 2);
  axis = checked_axis(axis, x.rank());
  Computation computation;
  const Value element = computation.input(x, "x");
  const Value neighbour = computation.input(x, "x");
  const Value combined = computation.apply(op, element, neighbour);
  if (combined.dtype != x.dtype) {
    refuse("op is ", op, ", which gives ", combined.dtype, " for ", x.dtype,
           "; its result must have the dtype of x");
  }

  Stream& stream = stream_for(into, computation.inputs());
  const bool overlaps =
      into != nullptr && into->shape == x.shape && overwrites_unread(*into, x, x.strides);
  return produce(into, overlaps, stream, x.dtype, x.shape, [&](const Array& output) {
    if (x.shape[axis] == 1) {
      assign(x, output);
      return;
    }
    const AdjacentTask task{.program = computation.program(combined),
                            .op = op,
                            .input = x.operand(),
                            .output = output.operand(),
                            .space = {x.shape, {x.strides, output.strides}},
                            .axis = axis,
                            .left = side == Side::left};
    submit(stream, task, {{&x, "x"}}, {&output});
  });
}

Array diff(const Array& x, int32_t axis, int32_t order, const Array* into) {
  axis = checked_axis(axis, x.rank());
  if (order < 0) {
    refuse("order is ", order, "; it must be 0 or more");
  }
  Dims shape = x.shape;
  shape[axis] = std::max<int64_t>(shape[axis] - order, 0);
  if (into != nullptr) {
    check_destination(*into, x.dtype, shape);
  }
  if (element_count(shape) == 0) {
    return diff_in_one_pass(narrow(x, axis, 0, shape[axis]), axis, 0, into);
  }

  Array partial = on_stream(x, stream_for(into, {{&x, "x"}}));
  for (; order > k_orders_in_one_pass; order -= k_orders_in_one_pass) {
    partial = diff_in_one_pass(partial, axis, k_orders_in_one_pass, nullptr);
  }
  return diff_in_one_pass(partial, axis, order, into);
}

}  // namespace weft::impl
