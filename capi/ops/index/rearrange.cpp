#include "capi/ops/index/rearrange.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/index/tuning.hpp"
#include "kernels/common/tasks/index.hpp"

namespace weft::impl {
namespace {

using namespace index_tuning;

struct Roll {
  int axis;
  int64_t shift;  // from 1 to the extent less 1
};

// As produce(), for a result made from `arrays`.
template <class Fill>
Array produce_from(std::span<const Array* const> arrays, const Array* into, DType dtype,
                   const Dims& shape, const Fill& fill) {
  NamedArrays inputs;
  for (const Array* array : arrays) {
    inputs.push_back({array, arrays.size() == 1 ? "array" : "an array in arrays"});
  }
  Stream& stream = stream_for(into, inputs);
  return produce(into, overlaps_any(into, inputs), stream, dtype, shape, fill);
}

int64_t wrapped_shift(int64_t shift, int64_t extent) {
  const int64_t rest = extent == 0 ? 0 : shift % extent;
  return rest < 0 ? rest + extent : rest;
}

void copy_rolled(const Array& from, std::span<const Roll> rolls, const Array& into) {
  if (rolls.empty()) {
    assign(from, into);
  } else if (rolls.size() > k_rolls_in_one_pass) {
    const Array partly = Array::empty(*into.stream, from.dtype, from.shape);
    copy_rolled(from, rolls.first(k_rolls_in_one_pass), partly);
    copy_rolled(partly, rolls.subspan(k_rolls_in_one_pass), into);
  } else {
    const auto [axis, shift] = rolls.front();
    const int64_t rest = from.shape[axis] - shift;
    copy_rolled(narrow(from, axis, 0, rest), rolls.subspan(1), narrow(into, axis, shift, rest));
    copy_rolled(narrow(from, axis, rest, shift), rolls.subspan(1), narrow(into, axis, 0, shift));
  }
}

void copy_rolled_flat(const Array& from, int64_t shift, const Array& into) {
  const Dims flat{from.size()};
  if (!reshaped_strides(into, flat)) {
    const Array packed = Array::empty(*into.stream, into.dtype, into.shape);
    copy_rolled_flat(from, shift, packed);
    assign(packed, into);
    return;
  }
  const Array source =
      reshaped_strides(from, flat) ? from : as_row_major(on_stream(from, *into.stream));
  const Roll roll{0, shift};
  copy_rolled(reshape(source, flat), {&roll, 1}, reshape(into, flat));
}

// Arrays that each fill a few bytes of every row would each pass over all the result's memory. They
// are joined in this instead, where those axes are the outermost, and then transposed at once.
std::optional<Array> staging_for(const Array& result, int axis, int64_t array_count) {
  if (array_count < k_least_staged_arrays || result.nbytes() < k_least_staged_bytes ||
      !result.is_row_major()) {
    return std::nullopt;
  }
  const int64_t row_size = result.shape[axis] * row_major_strides(result.shape)[axis];
  const int64_t rows = result.size() / row_size;
  if (row_size * item_size(result.dtype) >= array_count * k_least_direct_piece_bytes ||
      rows < k_least_staged_rows) {
    return std::nullopt;
  }
  try {
    return reshape(transpose(Array::empty(*result.stream, result.dtype, {row_size, rows})),
                   result.shape);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::out_of_memory) {
      throw;
    }
    return std::nullopt;
  }
}

// Whether it is copied as it is, in less time than starting a task of its own would take.
bool is_short_and_plain(const Array& array, const Array& into) {
  const double most = into.device().properties().costs.launch / k_launch_cost_per_joined_element;
  return array.size() > 0 && static_cast<double>(array.size()) <= most && !array.is_scalar() &&
         array.dtype == into.dtype && array.dtype != DType::boolean && array.is_row_major();
}

void copy_side_by_side(std::span<const Array* const> arrays, int axis, const Array& into) {
  const bool has_rows = into.is_row_major();
  JoinTask task{.item_size = item_size(into.dtype)};
  for (int outer = 0; has_rows && outer < axis; ++outer) {
    task.rows *= into.shape[outer];
  }
  task.pitch = task.rows > 1 ? into.size() / task.rows : 0;

  NamedArrays joined;
  SmallVector<std::pair<const Array*, Array>, k_least_joined_arrays> others;
  int64_t position = 0;
  for (const Array* array : arrays) {
    Array place = narrow(into, axis, position, array->shape[axis]);
    position += array->shape[axis];
    if (arrays.size() >= k_least_joined_arrays && is_short_and_plain(*array, into) &&
        (has_rows || place.is_row_major())) {
      task.pieces.push_back({array->data(), place.data(), array->size() / task.rows});
      joined.push_back({array, "an array in arrays"});
    } else {
      others.emplace_back(array, std::move(place));
    }
  }
  if (!joined.empty()) {
    submit(*into.stream, task, joined, {&into});
  }
  for (const auto& [array, place] : others) {
    assign(*array, place);
  }
}

}  // namespace

Array concat(std::span<const Array* const> arrays, int32_t axis, const Array* into) {
  const Array& first = *arrays.front();
  axis = checked_axis(axis, first.rank());
  SmallVector<OperandType, 16> types{{first.dtype}};
  Dims shape = first.shape;
  for (size_t i = 1; i < arrays.size(); ++i) {
    const Array& array = *arrays[i];
    Dims expected = first.shape;
    expected[axis] = array.rank() == first.rank() ? array.shape[axis] : 0;
    if (array.shape != expected) {
      refuse("arrays[", i, "] has shape ", array.shape, "; it must match ", first.shape,
             ", the shape of arrays[0], on every axis but ", axis);
    }
    if (__builtin_add_overflow(shape[axis], array.shape[axis], &shape[axis])) {
      refuse("the arrays are too large to join: the extent of axis ", axis, " overflows int64");
    }
    types.push_back({array.dtype});
  }

  return produce_from(arrays, into, promote(types).dtype, shape, [&](const Array& result) {
    const std::optional<Array> staging = staging_for(result, axis, std::ssize(arrays));
    copy_side_by_side(arrays, axis, staging ? *staging : result);
    if (staging) {
      assign(*staging, result);
    }
  });
}

Array stack(std::span<const Array* const> arrays, int32_t axis, const Array* into) {
  std::vector<Array> layers;
  std::vector<const Array*> pointers;
  layers.reserve(arrays.size());
  for (const Array* array : arrays) {
    if (array->shape != arrays.front()->shape) {
      refuse("arrays[", layers.size(), "] has shape ", array->shape, "; it must match ",
             arrays.front()->shape, ", the shape of arrays[0]");
    }
    pointers.push_back(&layers.emplace_back(expand_dims(*array, axis)));
  }
  return concat(pointers, axis, into);
}

Array roll(const Array& array, std::span<const int64_t> shifts, AxisList axes, const Array* into) {
  // As in NumPy, an axis may be listed more than once, and its shifts add up.
  Dims totals = Dims::filled(array.rank(), 0);
  for (size_t i = 0; axes && i < axes->size(); ++i) {
    const int axis = checked_axis((*axes)[i], array.rank(), "an axis in axes");
    const int64_t extent = array.shape[axis];
    totals[axis] = wrapped_shift(totals[axis] - extent + wrapped_shift(shifts[i], extent), extent);
  }
  SmallVector<Roll, 8> rolls;
  for (int axis = 0; axis < array.rank(); ++axis) {
    if (totals[axis] != 0) {
      rolls.push_back({axis, totals[axis]});
    }
  }

  return produce_from(std::array{&array}, into, array.dtype, array.shape, [&](const Array& result) {
    if (axes) {
      copy_rolled(array, rolls, result);
    } else {
      copy_rolled_flat(array, wrapped_shift(shifts[0], array.size()), result);
    }
  });
}

Array tile(const Array& array, const Dims& repeats, const Array* into) {
  Array source = array;
  while (source.rank() < repeats.size()) {
    source = expand_dims(source, 0);
  }
  Dims counts = repeats;
  while (counts.size() < source.rank()) {
    counts.insert(0, 1);
  }
  Dims shape = source.shape;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (counts[axis] < 0 || __builtin_mul_overflow(shape[axis], counts[axis], &shape[axis])) {
      refuse("repeats is ", repeats, "; none may be negative or overflow an extent of shape ",
             array.shape);
    }
  }

  return produce_from(std::array{&array}, into, array.dtype, shape, [&](Array result) {
    // Each axis becomes two, of which the source broadcasts along the first.
    for (int axis = shape.size() - 1; axis >= 0; --axis) {
      const int64_t extent = source.shape[axis];
      result.shape[axis] = extent;
      result.shape.insert(axis, counts[axis]);
      result.strides.insert(axis, result.strides[axis] * extent);
      source.shape.insert(axis, 1);
      source.strides.insert(axis, 0);
    }
    assign(source, result);
  });
}

}  // namespace weft::impl
