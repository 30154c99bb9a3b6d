#include "capi/ops/sort.hpp"

#include "capi/ops/destination.hpp"
#include "capi/ops/operands.hpp"
#include "capi/ops/overlap.hpp"
#include "capi/ops/shapes.hpp"
#include "capi/ops/sort_rows.hpp"
#include "capi/ops/sort_staging.hpp"
#include "capi/ops/views.hpp"
#include "kernels/common/sort_tasks.hpp"

namespace weft::impl {
namespace {

Array rows_along(const Array& array, int axis) {
  return with_axes_last(array, uint64_t{1} << axis);
}

Staging staging_for(const Array& result, const Array* into, bool is_written_early) {
  const bool is_destination = into != nullptr && into->data == result.data;
  return is_destination && is_written_early ? Staging::guarded : Staging::if_not_side_by_side;
}

// The arrays of a SortTask. All but the input may be null.
struct SortArrays {
  const Array* input = nullptr;
  const Array* order = nullptr;
  const Array* values = nullptr;
  const Array* indices = nullptr;
  const Array* spare = nullptr;
};

int64_t* positions_in(const Array* array) {
  return array != nullptr ? reinterpret_cast<int64_t*>(array->data) : nullptr;
}

// The arrays may be a slab of a sort of `whole_size` elements.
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
                      .values = arrays.values != nullptr ? arrays.values->data : nullptr,
                      .indices = positions_in(arrays.indices),
                      .spare = arrays.spare != nullptr ? arrays.spare->data : nullptr,
                      .spare_stride = arrays.spare != nullptr ? arrays.spare->strides[last] : 0,
                      .is_frugal = whole_size >= k_least_frugal_sort};
  submit(stream, task, {{&input, "x"}, {arrays.order, "order"}},
         {arrays.values, arrays.indices, arrays.spare});
}

void check_keys(std::span<const SortKey> keys) {
  if (keys.empty()) {
    refuse("count is 0; there must be at least one key");
  }
  for (size_t key = 1; key < keys.size(); ++key) {
    if (keys[key].array->shape != keys[0].array->shape) {
      refuse("keys[", key, "] has shape ", keys[key].array->shape,
             "; it must have the shape of keys[0], ", keys[0].array->shape);
    }
  }
}

// Sorts by several keys, one slab at a time.
class KeySort {
 public:
  KeySort(Stream& stream, std::span<const SortKey> keys, int axis)
      : stream_(stream), keys_(keys), axis_(axis) {}

  // Whether fill() writes to its target before the last sort.
  [[nodiscard]] bool writes_early() const {
    const Array& first = *keys_[0].array;
    return keys_.size() > 2 ||
           (keys_.size() == 1 && is_wide(first) && !is_sortable(rows_along(first, axis_)));
  }

  // One stable sort for each key, each starting from the order that the one before it left.
  void fill(const Array& result_rows, Slab slab, Staging staging) {
    const ResultRows target(slab.of(result_rows), staging, result_stage_);
    // The two take turns, so that the last sort writes to the target.
    Array written = target.rows();
    Array read = keys_.size() > 1 ? order_stage_.take(DType::int64, written.shape) : written;
    if (keys_.size() % 2 == 0) {
      std::swap(written, read);
    }
    const Array* order = nullptr;
    for (const SortKey& key : keys_) {
      const Array rows =
          readable(slab.of(rows_along(*key.array, axis_)), order == nullptr ? &written : nullptr);
      submit_sort(stream_,
                  {.input = &rows,
                   .order = order,
                   .indices = &written,
                   .spare = &key == &keys_.back() ? target.spare() : nullptr},
                  key.direction, result_rows.size());
      std::swap(written, read);
      order = &read;
    }
    target.deliver();
  }

 private:
  static bool is_wide(const Array& keys) { return item_size(keys.dtype) == sizeof(int64_t); }

  // Wide keys that need copying go where their indices will be, if a task allows that.
  Array readable(const Array& rows, const Array* indices) {
    if (is_sortable(rows)) {
      return rows;
    }
    Array copy = indices != nullptr && is_wide(rows) ? reinterpret(*indices, rows.dtype)
                                                     : key_stage_.take(rows.dtype, rows.shape);
    copy_sortable(rows, copy);
    return copy;
  }

  Stream& stream_;
  std::span<const SortKey> keys_;
  int axis_;
  Stage result_stage_{stream_};
  Stage order_stage_{stream_};
  Stage key_stage_{stream_};
};

Array sort_by_keys(std::span<const SortKey> keys, const NamedArrays& inputs, int32_t axis,
                   const Array* into) {
  const Dims& shape = keys[0].array->shape;
  axis = checked_axis(axis, shape.size());
  Stream& stream = stream_for(into, inputs);
  const auto fill = [&](const Array& result) {
    const Array result_rows = rows_along(result, axis);
    KeySort key_sort(stream, keys, axis);
    const Staging staging = staging_for(result, into, key_sort.writes_early());
    for (const Slab slab : slabs_of(result_rows, staging)) {
      key_sort.fill(result_rows, slab, staging);
    }
  };
  return produce(into, overlaps_any(into, inputs), stream, DType::int64, shape, fill);
}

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
    const bool direct = into_ != nullptr && into_->dtype == dtype && !may_overlap(x, *into_);
    result_ = direct ? *into_ : Array::empty(stream, dtype, shape);
    Stage stage(stream);
    target_.emplace(rows_along(*result_, axis), Staging::if_not_side_by_side, stage);
  }

  [[nodiscard]] const Array* rows() const { return target_ ? &target_->rows() : nullptr; }

  [[nodiscard]] std::optional<Array> deliver() const {
    if (result_ && target_) {
      target_->deliver();
      if (into_ != nullptr && into_->data != result_->data) {
        assign(*result_, *into_);
      }
    }
    return result_;
  }

 private:
  const Array* into_;
  std::optional<Array> result_;
  std::optional<ResultRows> target_;
};

}  // namespace

Array sort(const Array& x, int32_t axis, Direction direction, const Array* into) {
  axis = checked_axis(axis, x.rank());
  Stream& stream = stream_for(into, {{&x, "x"}});
  const bool overlaps =
      into != nullptr && into->shape == x.shape && overwrites_unread(*into, x, x.strides);
  return produce(into, overlaps, stream, x.dtype, x.shape, [&](const Array& result) {
    const Array result_rows = rows_along(result, axis);
    Stage stage(stream);
    const Staging staging = staging_for(result, into, !is_sortable(rows_along(x, axis)));
    for (const Slab slab : slabs_of(result_rows, staging)) {
      const ResultRows target(slab.of(result_rows), staging, stage);
      Array rows = slab.of(rows_along(x, axis));
      if (!is_sortable(rows)) {
        copy_sortable(rows, target.rows());
        rows = target.rows();
      }
      submit_sort(stream, {.input = &rows, .values = &target.rows(), .spare = target.spare()},
                  direction, x.size());
      target.deliver();
    }
  });
}

Array argsort(const Array& x, int32_t axis, Direction direction, const Array* into) {
  const SortKey key{&x, direction};
  return sort_by_keys({&key, 1}, {{&x, "x"}}, axis, into);
}

Array lexsort(std::span<const SortKey> keys, int32_t axis, const Array* into) {
  check_keys(keys);
  NamedArrays inputs;
  for (const SortKey& key : keys) {
    inputs.push_back({key.array, inputs.empty() ? "keys[0]" : "another key"});
  }
  return sort_by_keys(keys, inputs, axis, into);
}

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
  Dims shape = x.shape;
  shape[axis] = k;
  const TopResult top_values(stream, x, values, x.dtype, shape, axis);
  const TopResult top_indices(stream, x, indices, DType::int64, shape, axis);
  if (element_count(shape) > 0) {
    const Array rows = as_sortable(stream, rows_along(x, axis));
    submit_sort(stream,
                {.input = &rows, .values = top_values.rows(), .indices = top_indices.rows()},
                direction, element_count(shape));
  }
  return {top_values.deliver(), top_indices.deliver()};
}

}  // namespace weft::impl
