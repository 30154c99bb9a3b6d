#include "capi/ops/sort/sort_staging.hpp"

#include <cstdlib>
#include <vector>

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/sort/tuning.hpp"

namespace weft::impl {
namespace {

using namespace sort_tuning;

bool is_staged(const Array& result, Staging staging) {
  return staging == Staging::guarded || !result.is_row_major();
}

std::vector<Slab> slabs_of(const Array& result, Staging staging) {
  // Splitting the axis of the longest stride keeps neighbours in memory together.
  const int last = result.rank() - 1;
  int axis = last;
  for (int other = 0; other < last; ++other) {
    if (result.shape[other] > 1 &&
        (axis == last || std::abs(result.strides[other]) > std::abs(result.strides[axis]))) {
      axis = other;
    }
  }
  const int64_t extent = result.shape[axis];
  if (axis == last || !is_staged(result, staging) || result.size() < k_least_frugal_sort) {
    return {{axis, 0, extent}};
  }
  const int64_t step = ceil_divide(extent, extent % 2 == 0 ? 2 : 3);
  std::vector<Slab> slabs;
  for (int64_t first = 0; first < extent; first += step) {
    slabs.push_back({axis, first, std::min(step, extent - first)});
  }
  return slabs;
}

}  // namespace

Array Slab::of(const Array& rows) const {
  return narrow(rows, axis, first, count);
}

Array Stage::take(DType dtype, const Dims& shape) {
  if (!memory_ || memory_->nbytes() < checked_nbytes(shape, dtype)) {
    memory_.reset();
    memory_ = Array::empty(stream_, dtype, shape);
  }
  Array array = *memory_;
  array.dtype = dtype;
  array.shape = shape;
  array.strides = row_major_strides(shape);
  return array;
}

ResultRows::ResultRows(const Array& result, Staging staging, Stage& stage)
    : result_(result),
      rows_(is_staged(result, staging) ? stage.take(result.dtype, result.shape) : result) {}

const Array* ResultRows::spare() const {
  const bool is_long_row =
      result_.size() == result_.shape.back() && result_.size() >= k_least_frugal_sort;
  return is_long_row && rows_.data() != result_.data() ? &result_ : nullptr;
}

void ResultRows::deliver() const {
  if (rows_.data() != result_.data()) {
    assign(rows_, result_);
  }
}

void fill_by_slabs(Stream& stream, const Array& result, Staging staging, bool is_destination,
                   const std::function<void(Slab, const ResultRows&)>& fill) {
  Stage stage(stream);
  const std::vector<Slab> slabs = slabs_of(result, staging);
  // A GPU holds the parts back until all are prepared. The CPU runs each at once, but needs little
  // memory beside the rows themselves, and so can keep them all until the last is made.
  if (slabs.size() > 1 && is_destination && stream.device().is_host()) {
    const Array whole = Array::empty(stream, result.dtype, result.shape);
    for (const Slab slab : slabs_of(whole, Staging::guarded)) {
      fill(slab, ResultRows(slab.of(whole), Staging::if_not_side_by_side, stage));
    }
    assign(whole, result);
    return;
  }
  for (const Slab slab : slabs) {
    const ResultRows target(slab.of(result), staging, stage);
    fill(slab, target);
    target.deliver();
  }
}

}  // namespace weft::impl
