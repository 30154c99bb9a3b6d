#include "capi/ops/core/elementwise.hpp"

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/overlap.hpp"
#include "capi/ops/core/shapes.hpp"
#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl {
namespace {

// A task that lacks only its output.
ElementwiseTask task_over(Computation& computation, const Value& value, const Dims& shape) {
  ElementwiseTask task{computation.program(value), {}, {shape, {}}};
  for (const auto& [array, name] : computation.inputs()) {
    if (array != nullptr) {
      task.operands.add_input(array->operand());
      task.space.strides.push_back(broadcast_strides(*array, shape, name));
    } else {
      task.operands.add_input({nullptr, DType::int64});
      task.space.strides.push_back({1});
    }
  }
  return task;
}

void run_into(ElementwiseTask& task, const Computation& computation, const Array& output) {
  if (output.size() == 0) {
    return;
  }
  task.operands.add_output(output.operand());
  task.space.strides.push_back(output.strides);
  task.normalize();
  submit(*output.stream, task, computation.inputs(), {&output});
}

bool overwrites_unread_input(const ElementwiseTask& task, const Computation& computation,
                             const Array& into) {
  for (int i = 0; i < computation.inputs().size(); ++i) {
    const Array* input = computation.inputs()[i].array;
    if (input != nullptr && overwrites_unread(into, *input, task.space.strides[i])) {
      return true;
    }
  }
  return false;
}

}  // namespace

void store(Computation& computation, const Value& value, const Array& into) {
  check_writable(into);
  Stream& stream = stream_for(&into, computation.inputs());
  ElementwiseTask task = task_over(computation, computation.cast(value, into.dtype), into.shape);
  if (!overwrites_unread_input(task, computation, into)) {
    run_into(task, computation, into);
    return;
  }
  const Array staged = Array::empty(stream, into.dtype, into.shape);
  run_into(task, computation, staged);
  assign(staged, into);
}

Array evaluate(Computation& computation, const Value& value, const Array* into) {
  if (into != nullptr) {
    check_writable(*into);
    check_castable(value.type(), *into);
    store(computation, value, *into);
  }
  Array result = into != nullptr ? *into
                                 : Array::empty(stream_for(nullptr, computation.inputs()),
                                                value.dtype, computation.shape());
  if (into == nullptr) {
    ElementwiseTask task = task_over(computation, value, result.shape);
    run_into(task, computation, result);
  }
  return result;
}

void check_arity(Op op, int arity) {
  if (info(op).arity != arity) {
    refuse("op is ", op, ", which takes ", info(op).arity, arity == 1 ? " operands" : " operand",
           "; it must take ", arity);
  }
}

Array unary(Op op, const Array& x, const Array* into) {
  check_arity(op, 1);
  Computation computation;
  return evaluate(computation, computation.apply(op, computation.input(x, "x")), into);
}

Array binary(Op op, const Array& a, const Array& b, const Array* into) {
  check_arity(op, 2);
  Computation computation;
  const Value first = computation.input(a, "a");
  const Value second = computation.input(b, "b");
  return evaluate(computation, computation.apply(op, first, second), into);
}

Array where(const Array& condition, const Array& a, const Array& b, const Array* into) {
  Computation computation;
  const Value test = computation.input(condition, "condition");
  const Value if_set = computation.input(a, "a");
  const Value if_clear = computation.input(b, "b");
  return evaluate(computation, computation.where(test, if_set, if_clear), into);
}

Array clip(const Array& x, const Array* low, const Array* high, const Array* into) {
  Computation computation;
  const Value value = computation.input(x, "x");
  const Value lowest = low != nullptr ? computation.input(*low, "low") : Value();
  const Value highest = high != nullptr ? computation.input(*high, "high") : Value();
  const Value clipped = computation.clip(value, low != nullptr ? &lowest : nullptr,
                                         high != nullptr ? &highest : nullptr);
  return evaluate(computation, clipped, into);
}

Array cast(const Array& array, DType dtype) {
  Computation computation;
  return evaluate(computation, computation.cast(computation.input(array, "array"), dtype), nullptr);
}

Array as_row_major(const Array& array) {
  return array.is_row_major() ? array : cast(array, array.dtype);
}

}  // namespace weft::impl
