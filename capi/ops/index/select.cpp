#include "capi/ops/index/select.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/operands.hpp"
#include "capi/ops/core/overlap.hpp"
#include "capi/ops/core/transfer.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/index/index.hpp"

namespace weft::impl {
namespace {

// A mask whose chosen elements have been counted on the device.
class Selection {
 public:
  Selection(const Array& mask, Stream& stream)
      : mask_(mask),
        stream_(stream),
        starts_(
            Array::empty(stream, DType::int64, {ceil_divide(mask.size(), Mask::k_tile_size) + 1})) {
    if (mask.size() == 0) {
      fill_with(ScalarValue::of(int64_t{0}), starts_);
    } else {
      submit(stream, CountTask{mask_with(nullptr), starts()}, {{&mask, "mask"}}, {&starts_});
    }
  }

  [[nodiscard]] Array count() const { return index(starts_, 0, -1); }

  [[nodiscard]] int64_t wait_for_count() {
    int64_t chosen = 0;
    to_host(count(), reinterpret_cast<std::byte*>(&chosen));
    is_count_known_ = true;
    return chosen;
  }

  // `output` is not empty, and once the count is known it has exactly that much room.
  void write_values(const Array& x, const Array& output) const {
    if (x.rank() == mask_.rank()) {
      write(&x, {}, 0, output);
    } else {
      gather_rows(x, output);
    }
  }

  void write_places(Places places, const Array& output, int64_t padding = 0) const {
    write(nullptr, places == Places::flat ? Dims{mask_.size()} : mask_.shape, padding, output);
  }

 private:
  [[nodiscard]] int64_t* starts() const { return reinterpret_cast<int64_t*>(starts_.data()); }

  [[nodiscard]] Mask mask_with(const Array* values) const {
    Mask mask{mask_.operand(), {mask_.shape, {mask_.strides}}};
    if (values != nullptr) {
      mask.space.strides.push_back(values->strides);
    }
    collapse_in_row_major_order(mask.space);
    return mask;
  }

  void write(const Array* values, const Dims& coordinate_shape, int64_t padding,
             const Array& output) const {
    if (mask_.size() == 0) {
      fill_with(ScalarValue::of(padding), output);
      return;
    }
    const CompactTask task{.mask = mask_with(values),
                           .starts = starts(),
                           .values = values != nullptr ? values->operand() : Operand{},
                           .coordinate_shape = coordinate_shape,
                           .coordinate_stride = output.strides[0],
                           .output = output.operand(),
                           .output_stride = output.strides.back(),
                           .capacity = output.shape.back(),
                           .pads = !is_count_known_,
                           .padding = ScalarValue::of(padding).bits};
    submit(stream_, task, {{&mask_, "mask"}, {values, "x"}, {&starts_, "starts"}}, {&output});
  }

  // Spare room is given an index out of range, which reads as 0.
  void gather_rows(const Array& x, const Array& output) const {
    const bool is_flat = mask_.rank() <= 1;
    const Array places =
        Array::empty(stream_, DType::int64, {is_flat ? 1 : mask_.rank(), output.shape[0]});
    write_places(is_flat ? Places::flat : Places::coordinates, places,
                 std::numeric_limits<int64_t>::max());
    std::vector<Array> rows(places.shape[0]);
    std::vector<const Array*> indices;
    for (int axis = 0; axis < places.shape[0]; ++axis) {
      rows[axis] = index(places, 0, axis);
      indices.push_back(&rows[axis]);
    }
    gather(mask_.rank() == 0 ? expand_dims(x, 0) : x, indices, 0, {}, &output);
  }

  const Array& mask_;
  Stream& stream_;
  Array starts_;
  bool is_count_known_ = false;
};

void check_mask(const Array& x, const Array& mask) {
  if (mask.dtype != DType::boolean) {
    refuse("mask is ", mask.dtype, "; it must be bool");
  }
  if (mask.rank() > x.rank() ||
      !std::equal(mask.shape.begin(), mask.shape.end(), x.shape.begin())) {
    refuse("mask has shape ", mask.shape,
           "; it must be that of the first axes of x, whose shape is ", x.shape);
  }
}

void check_count(const Array* count, const Array& mask, const Array& into) {
  if (count == nullptr) {
    return;
  }
  if (count->rank() != 0 || count->read_only || !casts_same_kind({DType::int64}, count->dtype)) {
    refuse("count is ", count->read_only ? "read-only " : "", count->dtype, " of shape ",
           count->shape, "; it must be a writable 0-d array that int64 casts to by same_kind");
  }
  check_holds(count, mask.size(), "count", "count");
  stream_for(&into, {{count, "count"}});
  if (may_overlap(*count, into)) {
    refuse("count overlaps into; they must be apart");
  }
}

Dims selected_shape(const Array& x, const Array& mask, int64_t count) {
  Dims shape(std::span(x.shape.begin() + mask.rank(), x.shape.end()));
  shape.insert(0, count);
  return shape;
}

Dims places_shape(const Array& x, Places places, int64_t count) {
  return places == Places::flat ? Dims{count} : Dims{x.rank(), count};
}

int64_t largest_place(const Array& x, Places places) {
  return (places == Places::flat || x.size() <= 1 ? x.size() : std::ranges::max(x.shape)) - 1;
}

void refuse_if_capturing(const Stream& stream) {
  stream.refuse_if_capturing("a selection that waits for its count (the Into form does not)");
}

}  // namespace

Array select(const Array& x, const Array& mask) {
  check_mask(x, mask);
  Stream& stream = stream_for(nullptr, {{&x, "x"}, {&mask, "mask"}});
  refuse_if_capturing(stream);
  Selection selection(mask, stream);
  return produce(nullptr, false, stream, x.dtype,
                 selected_shape(x, mask, selection.wait_for_count()),
                 [&](const Array& output) { selection.write_values(x, output); });
}

Array nonzero(const Array& x, Places places) {
  refuse_if_capturing(*x.stream);
  Selection selection(x, *x.stream);
  return produce(nullptr, false, *x.stream, DType::int64,
                 places_shape(x, places, selection.wait_for_count()),
                 [&](const Array& output) { selection.write_places(places, output); });
}

void select_into(const Array& x, const Array& mask, const Array& into, const Array* count) {
  check_mask(x, mask);
  const NamedArrays inputs{{&x, "x"}, {&mask, "mask"}};
  Stream& stream = stream_for(&into, inputs);
  const Dims shape = selected_shape(x, mask, into.rank() > 0 ? into.shape[0] : 1);
  check_destination(into, x.dtype, shape);
  check_count(count, mask, into);

  const Selection selection(mask, stream);
  produce(&into, overlaps_any(&into, inputs), stream, x.dtype, shape,
          [&](const Array& output) { selection.write_values(x, output); });
  if (count != nullptr) {
    assign(selection.count(), on_stream(*count, stream));
  }
}

void nonzero_into(const Array& x, Places places, const Array& into, const Array* count) {
  Stream& stream = stream_for(&into, {{&x, "x"}});
  const Dims shape = places_shape(x, places, into.rank() > 0 ? into.shape.back() : 1);
  check_destination(into, DType::int64, shape);
  check_holds(&into, largest_place(x, places), "position");
  check_count(count, x, into);

  const Selection selection(x, stream);
  produce(&into, may_overlap(x, into), stream, DType::int64, shape,
          [&](const Array& output) { selection.write_places(places, output); });
  if (count != nullptr) {
    assign(selection.count(), on_stream(*count, stream));
  }
}

}  // namespace weft::impl
