// array.h: making arrays.

#include "capi/entry/arguments.hpp"
#include "capi/ops/core/create.hpp"
#include "capi/ops/core/transfer.hpp"

using namespace weft::impl;

namespace {

Array new_array(const WeftStream* stream, WeftDType dtype, const Dims& shape) {
  return Array::empty(checked(stream, "stream"), dtype_argument(dtype), shape);
}

// For a call that fills it by one step.
Array new_result(const WeftStream* stream, WeftDType dtype, const Dims& shape) {
  return Array::unallocated(checked(stream, "stream"), dtype_argument(dtype), shape);
}

const std::byte* host_data_argument(const void* data, uint64_t nbytes, DType dtype,
                                    const Dims& shape) {
  const uint64_t needed = checked_nbytes(shape, dtype);
  if (nbytes != needed) {
    refuse("nbytes is ", nbytes, "; shape ", shape, " of ", dtype, " needs ", needed);
  }
  if (data == nullptr && nbytes > 0) {
    refuse("data is NULL; it must point to ", nbytes, " bytes");
  }
  return static_cast<const std::byte*>(data);
}

bool includes_stop(uint64_t flags) {
  check_flags(flags, WEFT_LINSPACE_OPEN);
  return (flags & WEFT_LINSPACE_OPEN) == 0;
}

int64_t extent_argument(int64_t extent, std::string_view name) {
  if (extent < 0) {
    refuse(name, " is ", extent, "; it must not be negative");
  }
  return extent;
}

}  // namespace

WeftError* WeftArray_Empty(const WeftStream* stream, WeftDType dtype, const int64_t* shape,
                           int32_t ndim, WeftArray** out) {
  return returning(__func__, out,
                   [&] { return new_array(stream, dtype, dims_argument(shape, ndim)); });
}

WeftError* WeftArray_EmptyPinned(const WeftDevice* gpu, WeftDType dtype, const int64_t* shape,
                                 int32_t ndim, WeftArray** out) {
  return returning(__func__, out, [&] {
    return Array::empty_pinned(checked(gpu, "gpu"), dtype_argument(dtype),
                               dims_argument(shape, ndim));
  });
}

WeftError* WeftArray_Zeros(const WeftStream* stream, WeftDType dtype, const int64_t* shape,
                           int32_t ndim, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     Array array = new_result(stream, dtype, dims_argument(shape, ndim));
                     fill_with(ScalarValue::of(false), array);
                     return array;
                   }));
}

WeftError* WeftArray_Full(const WeftStream* stream, WeftDType dtype, const int64_t* shape,
                          int32_t ndim, const WeftArray* value, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     Array array = new_result(stream, dtype, dims_argument(shape, ndim));
                     copy_into(operand_argument(value, "value"), array);
                     return array;
                   }));
}

WeftError* WeftArray_Arange(const WeftStream* stream, WeftDType dtype, double start, double stop,
                            double step, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     Array array = new_result(stream, dtype, {arange_length(start, stop, step)});
                     fill_arange(start, step, array);
                     return array;
                   }));
}

WeftError* WeftArray_ArangeInto(double start, double step, const WeftArray* into) {
  return guarded(__func__, deferrable([&] { fill_arange(start, step, *into_argument(into)); }));
}

WeftError* WeftArray_ArangeInt(const WeftStream* stream, WeftDType dtype, int64_t start,
                               int64_t stop, int64_t step, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     Array array = new_result(stream, dtype, {arange_length(start, stop, step)});
                     fill_arange(start, step, array);
                     return array;
                   }));
}

WeftError* WeftArray_ArangeIntInto(int64_t start, int64_t step, const WeftArray* into) {
  return guarded(__func__, deferrable([&] { fill_arange(start, step, *into_argument(into)); }));
}

WeftError* WeftArray_Linspace(const WeftStream* stream, WeftDType dtype, double start, double stop,
                              int64_t count, uint64_t flags, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     Array array = new_result(stream, dtype, {extent_argument(count, "count")});
                     fill_linspace(start, stop, includes_stop(flags), array);
                     return array;
                   }));
}

WeftError* WeftArray_LinspaceInto(double start, double stop, uint64_t flags,
                                  const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   fill_linspace(start, stop, includes_stop(flags), *into_argument(into));
                 }));
}

WeftError* WeftArray_Eye(const WeftStream* stream, WeftDType dtype, int64_t rows, int64_t columns,
                         int64_t diagonal, WeftArray** out) {
  return returning(__func__, out, [&] {
    Array array = new_array(stream, dtype,
                            {extent_argument(rows, "rows"), extent_argument(columns, "columns")});
    fill_eye(diagonal, array);
    return array;
  });
}

WeftError* WeftArray_EyeInto(int64_t diagonal, const WeftArray* into) {
  return guarded(__func__, [&] { fill_eye(diagonal, *into_argument(into)); });
}

WeftError* WeftArray_FromHost(const WeftStream* stream, WeftDType dtype, const int64_t* shape,
                              int32_t ndim, const void* data, uint64_t nbytes, WeftArray** out) {
  return returning(__func__, out, [&] {
    const Dims extents = dims_argument(shape, ndim);
    const std::byte* source = host_data_argument(data, nbytes, dtype_argument(dtype), extents);
    Array array = new_array(stream, dtype, extents);
    from_host(source, array);
    return array;
  });
}

WeftError* WeftArray_FromHostInto(const void* data, uint64_t nbytes, const WeftArray* into) {
  return guarded(__func__, [&] {
    const Array& array = *into_argument(into);
    from_host(host_data_argument(data, nbytes, array.dtype, array.shape), array);
  });
}

WeftError* WeftArray_Scalar(WeftDType dtype, const void* value, uint64_t flags, WeftArray** out) {
  return returning(__func__, out, [&] {
    check_flags(flags, WEFT_SCALAR_WEAK);
    if (value == nullptr) {
      refuse("value is NULL; it must point to one element");
    }
    return Array::scalar(ScalarValue::read(dtype_argument(dtype), value), flags != 0);
  });
}

WeftError* WeftArray_Wrap(const WeftStream* stream, WeftDType dtype, const int64_t* shape,
                          const int64_t* strides, int32_t ndim, void* data, uint64_t flags,
                          void (*deleter)(void*), void* context, WeftArray** out) {
  return returning(__func__, out, [&] {
    check_flags(flags, WEFT_ARRAY_READ_ONLY);
    std::optional<Dims> steps;
    if (strides != nullptr) {
      steps = dims_argument(strides, ndim, "strides");
    }
    return wrap(checked(stream, "stream"), dtype_argument(dtype), dims_argument(shape, ndim), steps,
                static_cast<std::byte*>(data), flags != 0, callback_argument(deleter, context));
  });
}
