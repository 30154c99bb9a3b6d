// array.h: copies.

#include "capi/entry/arguments.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/transfer.hpp"
#include "capi/ops/index/rearrange.hpp"

using namespace weft::impl;

namespace {

ArrayList parts_argument(const WeftArray* const* arrays, int32_t count) {
  if (count < 1) {
    refuse("count is ", count, "; there must be at least one array");
  }
  return array_list_argument(arrays, count, "arrays", false);
}

Array roll_array(const WeftArray* array, const int64_t* shifts, const int32_t* axes, int32_t naxes,
                 const Array* into) {
  const AxisList listed = axes_argument(axes, naxes);
  return roll(array_argument(array), list_argument(shifts, listed ? naxes : 1, "shifts", "naxes"),
              listed, into);
}

}  // namespace

WeftError* WeftArray_Copy(const WeftArray* array, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return cast(array_argument(array), array_argument(array).dtype);
                   }));
}

WeftError* WeftArray_CopyTo(const WeftArray* array, const WeftStream* stream, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return copy_to(operand_argument(array, "array"), checked(stream, "stream"));
                   }));
}

WeftError* WeftArray_Cast(const WeftArray* array, WeftDType dtype, WeftArray** out) {
  return returning(__func__, out,
                   deferrable([&] { return cast(array_argument(array), dtype_argument(dtype)); }));
}

WeftError* WeftArray_CopyInto(const WeftArray* from, const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   copy_into(operand_argument(from, "from"), *into_argument(into));
                 }));
}

WeftError* WeftArray_ToHost(const WeftArray* array, void* data, uint64_t capacity) {
  return guarded(__func__, [&] {
    Call::current().allow_beside_capture();
    const Array& source = operand_argument(array, "array");
    if (capacity < source.nbytes()) {
      refuse("capacity is ", capacity, " bytes; the array needs ", source.nbytes());
    }
    if (data == nullptr && source.nbytes() > 0) {
      refuse("data is NULL; it must point to room for ", source.nbytes(), " bytes");
    }
    to_host(source, static_cast<std::byte*>(data));
  });
}

WeftError* WeftArray_Concat(const WeftArray* const* arrays, int32_t count, int32_t axis,
                            WeftArray** out) {
  return returning(__func__, out,
                   [&] { return concat(parts_argument(arrays, count), axis, nullptr); });
}

WeftError* WeftArray_ConcatInto(const WeftArray* const* arrays, int32_t count, int32_t axis,
                                const WeftArray* into) {
  return guarded(__func__,
                 [&] { concat(parts_argument(arrays, count), axis, into_argument(into)); });
}

WeftError* WeftArray_Stack(const WeftArray* const* arrays, int32_t count, int32_t axis,
                           WeftArray** out) {
  return returning(__func__, out,
                   [&] { return stack(parts_argument(arrays, count), axis, nullptr); });
}

WeftError* WeftArray_StackInto(const WeftArray* const* arrays, int32_t count, int32_t axis,
                               const WeftArray* into) {
  return guarded(__func__,
                 [&] { stack(parts_argument(arrays, count), axis, into_argument(into)); });
}

WeftError* WeftArray_Roll(const WeftArray* array, const int64_t* shifts, const int32_t* axes,
                          int32_t naxes, WeftArray** out) {
  return returning(__func__, out, [&] { return roll_array(array, shifts, axes, naxes, nullptr); });
}

WeftError* WeftArray_RollInto(const WeftArray* array, const int64_t* shifts, const int32_t* axes,
                              int32_t naxes, const WeftArray* into) {
  return guarded(__func__, [&] { roll_array(array, shifts, axes, naxes, into_argument(into)); });
}

WeftError* WeftArray_Tile(const WeftArray* array, const int64_t* repeats, int32_t count,
                          WeftArray** out) {
  return returning(__func__, out, [&] {
    return tile(array_argument(array), dims_argument(repeats, count, "repeats", "count"), nullptr);
  });
}

WeftError* WeftArray_TileInto(const WeftArray* array, const int64_t* repeats, int32_t count,
                              const WeftArray* into) {
  return guarded(__func__, [&] {
    tile(array_argument(array), dims_argument(repeats, count, "repeats", "count"),
         into_argument(into));
  });
}
