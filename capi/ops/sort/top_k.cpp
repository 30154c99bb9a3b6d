#include "capi/ops/sort/top_k.hpp"

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/operands.hpp"
#include "capi/ops/core/overlap.hpp"
#include "capi/ops/core/shapes.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/index/index.hpp"
#include "capi/ops/sort/slabs.hpp"
#include "capi/ops/sort/sort_rows.hpp"
#include "capi/ops/sort/sort_staging.hpp"
#include "capi/ops/sort/submit_sort.hpp"

namespace weft::impl {
namespace {

// One of top_k's results, from its checks to its delivery. Unlike produce(), two can be open at
// once.
class TopResult {
 public:
  TopResult(Stream& stream, const Array& x, WantedResult request, DType dtype, const Dims& shape,
            int axis)
      : into_(request.into) {
    if (!request.wanted) {
      return;
    }
    if (into_ != nullptr) {
      check_destination(*into_, dtype, shape);
    }
    const bool direct = into_ != nullptr && into_->dtype == dtype && !may_overlap(x, *into_) &&
                        !takes_several_slabs(x);
    result_ = direct ? on_stream(*into_, stream) : Array::empty(stream, dtype, shape);
    Stage stage(stream);
    target_.emplace(rows_along(*result_, axis), Staging::if_not_side_by_side, stage);
  }

  [[nodiscard]] const Array* rows() const { return target_ ? &target_->rows() : nullptr; }

  [[nodiscard]] std::optional<Array> deliver() const {
    if (result_ && target_) {
      target_->deliver();
      if (into_ != nullptr && into_->data() != result_->data()) {
        assign(*result_, on_stream(*into_, *result_->stream));
      }
    }
    return result_;
  }

 private:
  const Array* into_;
  std::optional<Array> result_;
  std::optional<ResultRows> target_;
};

// The arrays are 2-d. One of the results may be null.
void write_top_of_rows(Stream& stream, const Array& rows, Direction direction, const Array* values,
                       const Array* indices) {
  const Array& either = values != nullptr ? *values : *indices;
  if (!is_complex(rows.dtype)) {
    submit_sort(stream, {.input = &rows, .values = values, .indices = indices}, direction,
                either.size());
    return;
  }
  const Array order =
      narrow(argsort(on_stream(rows, stream), 1, direction, nullptr), 1, 0, either.shape[1]);
  if (values != nullptr) {
    take_along_axis(rows, order, 1, {}, values);
  }
  if (indices != nullptr) {
    assign(order, *indices);
  }
}

// Along the last axis. The results are row-major, and one may be null.
void write_top(Stream& stream, const Array& x, Direction direction, const Array* values,
               const Array* indices) {
  for_each_slab(stream, x, x.rank() - 1, [&](const Array& rows, int64_t first) {
    const auto share_of = [&](const Array* result) {
      return result != nullptr
                 ? narrow(reshape(*result, {-1, result->shape.back()}), 0, first, rows.shape[0])
                 : Array();
    };
    const Array own_values = share_of(values);
    const Array own_indices = share_of(indices);
    write_top_of_rows(stream, rows, direction, values != nullptr ? &own_values : nullptr,
                      indices != nullptr ? &own_indices : nullptr);
  });
}

}  // namespace

SortedElements top_k(const Array& x, int64_t k, int32_t axis, Direction direction,
                     WantedResult values, WantedResult indices) {
  axis = checked_axis(axis, x.rank());
  if (k < 0 || k > x.shape[axis]) {
    refuse("k is ", k, "; it must be from 0 to the extent of the axis, ", x.shape[axis]);
  }
  if (!values.wanted && !indices.wanted) {
    refuse("values and indices are both NULL; at least one must be given");
  }
  Stream& stream =
      stream_for(nullptr, {{values.into, "values"}, {indices.into, "indices"}, {&x, "x"}});
  if (overlaps_any(values.into, {{indices.into, "indices"}})) {
    refuse("values and indices overlap; they must not share memory");
  }
  check_holds(indices.into, x.shape[axis] - 1, "position", "indices");
  Dims shape = x.shape;
  shape[axis] = k;
  const TopResult top_values(stream, x, values, x.dtype, shape, axis);
  const TopResult top_indices(stream, x, indices, DType::int64, shape, axis);
  if (element_count(shape) > 0) {
    Call::current().compile_together([&] {
      write_top(stream, rows_along(x, axis), direction, top_values.rows(), top_indices.rows());
    });
  }
  return {top_values.deliver(), top_indices.deliver()};
}

}  // namespace weft::impl
