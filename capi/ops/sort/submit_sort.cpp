#include "capi/ops/sort/submit_sort.hpp"

#include "capi/ops/core/operands.hpp"
#include "capi/ops/sort/sort_rows.hpp"
#include "capi/ops/sort/tuning.hpp"
#include "kernels/common/tasks/sort.hpp"

namespace weft::impl {
namespace {

using namespace sort_tuning;

int64_t* positions_in(const Array* array) {
  return array != nullptr ? reinterpret_cast<int64_t*>(array->data()) : nullptr;
}

}  // namespace

void submit_sort(Stream& stream, const SortArrays& arrays, Direction direction,
                 int64_t whole_size) {
  const Array& input = *arrays.input;
  const Array& output = arrays.values != nullptr ? *arrays.values : *arrays.indices;
  const int last = input.rank() - 1;
  const SortTask task{.input = sort_operand(input),
                      .rows = input.size() / input.shape[last],
                      .length = input.shape[last],
                      .kept = output.shape[last],
                      .descending = direction == Direction::descending,
                      .order = positions_in(arrays.order),
                      .values = arrays.values != nullptr ? arrays.values->data() : nullptr,
                      .indices = positions_in(arrays.indices),
                      .spare = arrays.spare != nullptr ? arrays.spare->data() : nullptr,
                      .spare_stride = arrays.spare != nullptr ? arrays.spare->strides[last] : 0,
                      .is_frugal = whole_size >= k_least_frugal_sort};
  submit(stream, task, {{&input, "x"}, {arrays.order, "order"}},
         {arrays.values, arrays.indices, arrays.spare});
}

}  // namespace weft::impl
