#include "capi/ops/reduce.hpp"

#include <cmath>
#include <limits>

#include "capi/ops/create.hpp"
#include "capi/ops/destination.hpp"

namespace weft::impl {
namespace {

// A reduction in terms of the folds that backends have.
struct Folding {
  Fold fold;
  Value value;
  DType result;
  std::optional<double> of_nothing;  // the result for no elements, if there is one
};

Value without_halves(Computation& computation, const Value& x) {
  return computation.cast(x, is_half(x.dtype) ? DType::float32 : x.dtype);
}

Folding logical_folding(Computation& computation, const Value& x, bool is_all) {
  return {is_all ? Fold::min : Fold::max, computation.cast(x, DType::boolean), DType::boolean,
          is_all ? 1 : 0};
}

Folding sum_or_prod(Computation& computation, Value x, const ReduceRequest& request) {
  const bool is_prod = request.reduction == Reduction::prod;
  const DType integer_total =
      kind_of(x.dtype) == Kind::unsigned_integer ? DType::uint64 : DType::int64;
  const DType result = request.dtype.value_or(is_float(x.dtype) ? x.dtype : integer_total);
  if (request.skip_nan && is_float(x.dtype) && !is_float(result)) {
    // The cast would hide the NaNs from the fold.
    x = computation.where(computation.apply(Op::isnan, x),
                          Computation::literal(ScalarValue::of(is_prod)), x);
  }
  if (result == DType::boolean) {
    return logical_folding(computation, x, is_prod);
  }
  x = computation.cast(x, result);
  // Wrapping arithmetic in int64 gives the right low bits for every integer dtype.
  x = is_float(result) ? without_halves(computation, x) : computation.cast(x, DType::int64);
  return {is_prod ? Fold::prod : Fold::sum, x, result, is_prod ? 1 : 0};
}

Folding moment(Computation& computation, const Value& x, const ReduceRequest& request, Fold fold) {
  const DType result = request.dtype.value_or(is_float(x.dtype) ? x.dtype : DType::float64);
  if (!is_float(result)) {
    refuse("options->dtype is ", result, "; ", request.reduction, " needs a float dtype");
  }
  return {fold, without_halves(computation, computation.cast(x, result)), result,
          std::numeric_limits<double>::quiet_NaN()};
}

Folding plan_folding(Computation& computation, const Value& x, const ReduceRequest& request) {
  const auto extreme = [&](Fold fold, DType result) {
    return Folding{fold, without_halves(computation, x), result, std::nullopt};
  };
  switch (request.reduction) {
    case Reduction::sum:
    case Reduction::prod:
      return sum_or_prod(computation, x, request);
    case Reduction::mean:
      return moment(computation, x, request, Fold::mean);
    case Reduction::var:
      return moment(computation, x, request, Fold::var);
    case Reduction::std:
      return moment(computation, x, request, Fold::std);
    case Reduction::min:
      return extreme(Fold::min, x.dtype);
    case Reduction::max:
      return extreme(Fold::max, x.dtype);
    case Reduction::argmin:
      return extreme(Fold::argmin, DType::int64);
    case Reduction::argmax:
      return extreme(Fold::argmax, DType::int64);
    default:
      break;
  }

  // NaN is true, so only `any` and counting can tell whether it was skipped.
  Value truth = computation.cast(x, DType::boolean);
  if (request.skip_nan && is_float(x.dtype) && request.reduction != Reduction::all) {
    truth = computation.apply(Op::logical_and, truth, computation.apply(Op::equal, x, x));
  }
  if (request.reduction == Reduction::count_nonzero) {
    return {Fold::sum, computation.cast(truth, DType::int64), DType::int64, 0};
  }
  return logical_folding(computation, truth, request.reduction == Reduction::all);
}

void check_options(const ReduceRequest& request) {
  const Reduction reduction = request.reduction;
  const bool is_spread = reduction == Reduction::var || reduction == Reduction::std;
  if (request.correction != 0 && (!is_spread || !std::isfinite(request.correction))) {
    refuse("options->correction is ", request.correction, " for ", reduction,
           "; only var and std take one, and it must be finite");
  }
  const bool takes_dtype = is_spread || reduction == Reduction::sum ||
                           reduction == Reduction::prod || reduction == Reduction::mean;
  if (request.dtype && !takes_dtype) {
    refuse("options->dtype is ", *request.dtype, " for ", reduction,
           "; only sum, prod, mean, var and std take one");
  }
}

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
                  .skip_nan = request.skip_nan && is_float(folding.value.dtype),
                  .correction = request.correction};
  for (const auto& [array, name] : computation.inputs()) {
    const Dims strides = broadcast_strides(*array, shape, name);
    task.operands.push_back(array->operand());
    task.kept.strides.push_back(pick(strides, ~reduced));
    task.reduced.strides.push_back(pick(strides, reduced));
  }
  task.operands.push_back(output.operand());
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
