#include "capi/ops/search.hpp"

#include "capi/ops/create.hpp"
#include "capi/ops/destination.hpp"
#include "capi/ops/elementwise.hpp"
#include "capi/ops/views.hpp"
#include "kernels/common/search_tasks.hpp"

namespace weft::impl {
namespace {

void search_into(const Array& sorted, const Array& values, Answer answer, const Array& output) {
  Stream& stream = *output.stream;
  const DType promoted = promote(sorted.dtype, values.dtype);
  // The cast makes every true the same byte.
  const DType common = promoted == DType::boolean ? DType::uint8 : promoted;
  const Array table = sorted.dtype == common ? sorted : cast(on_stream(sorted, stream), common);

  Array queries = values;
  if (values.is_scalar()) {
    queries = Array::empty(stream, values.dtype, {});
    fill_with(values.scalar_value(), queries);
  }
  Computation computation;
  const Value query = computation.cast(computation.input(queries, "values"), common);
  SearchTask task{.queries = {computation.program(query),
                              {queries.operand(), output.operand()},
                              {queries.shape, {queries.strides, output.strides}}},
                  .sorted = table.data,
                  .stride = table.strides[0],
                  .length = table.size(),
                  .answer = answer};
  task.queries.normalize();
  submit(stream, task, {{&table, "sorted"}, {&queries, "values"}}, {&output});
}

}  // namespace

Array search_sorted(const Array& sorted, const Array& values, Answer answer, const Array* into) {
  const NamedArrays inputs{{&sorted, "sorted"}, {&values, "values"}};
  Stream& stream = stream_for(into, inputs);
  if (sorted.rank() != 1) {
    refuse("sorted has shape ", sorted.shape, "; it must have one axis");
  }
  const DType dtype = answer == Answer::contains ? DType::boolean : DType::int64;
  return produce(into, overlaps_any(into, inputs), stream, dtype, values.shape,
                 [&](const Array& output) {
                   if (sorted.size() == 0) {
                     fill_with(ScalarValue::of(false), output);
                   } else {
                     search_into(sorted, values, answer, output);
                   }
                 });
}

}  // namespace weft::impl
