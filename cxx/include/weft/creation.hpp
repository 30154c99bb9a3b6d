/** @file
 *  Making arrays. Each function takes a stream, or a device for its default stream, and either a
 *  dtype or a C++ type: `zeros(gpu, {2, 3}, DType::float32)` is `zeros<float>(gpu, {2, 3})`.
 */
#pragma once

#include <weft/array.h>

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <weft/array.hpp>
#include <weft/detail/traits.hpp>
#include <weft/dtype.hpp>
#include <weft/shape.hpp>
#include <weft/stream.hpp>

namespace weft {

/** An array whose elements are not set. */
inline Array empty(StreamRef on, const Shape& shape, DType dtype) {
  return Array::from_call(WeftArray_Empty, on.get(), to_c(dtype), shape.data(), shape.count());
}

/** An array of `T` whose elements are not set. */
template <class T>
Array empty(StreamRef on, const Shape& shape) {
  return empty(on, shape, dtype_of<T>());
}

/** An array on the CPU device, not set, that `gpu` can copy at full speed without waiting. */
inline Array empty_pinned(const Device& gpu, const Shape& shape, DType dtype) {
  return Array::from_call(WeftArray_EmptyPinned, gpu.get(), to_c(dtype), shape.data(),
                          shape.count());
}

/** A pinned array of `T`. */
template <class T>
Array empty_pinned(const Device& gpu, const Shape& shape) {
  return empty_pinned(gpu, shape, dtype_of<T>());
}

/** An array of zeros. */
inline Array zeros(StreamRef on, const Shape& shape, DType dtype) {
  return Array::from_call(WeftArray_Zeros, on.get(), to_c(dtype), shape.data(), shape.count());
}

/** An array of zeros of type `T`. */
template <class T>
Array zeros(StreamRef on, const Shape& shape) {
  return zeros(on, shape, dtype_of<T>());
}

/** An array filled with a number, or with an array that broadcasts to the shape. */
inline Array full(StreamRef on, const Shape& shape, const Operand& value, DType dtype) {
  return Array::from_call(WeftArray_Full, on.get(), to_c(dtype), shape.data(), shape.count(),
                          value.get());
}

/** A filled array of `T`. */
template <class T>
Array full(StreamRef on, const Shape& shape, const Operand& value) {
  return full(on, shape, value, dtype_of<T>());
}

/** An array of ones. */
inline Array ones(StreamRef on, const Shape& shape, DType dtype) {
  return full(on, shape, 1, dtype);
}

/** An array of ones of type `T`. */
template <class T>
Array ones(StreamRef on, const Shape& shape) {
  return ones(on, shape, dtype_of<T>());
}

/** An array with the stream, shape and dtype of `x`, whose elements are not set. */
inline Array empty_like(const Array& x) {
  return empty(x.stream(), x.shape(), x.dtype());
}

/** Zeros with the stream, shape and dtype of `x`. */
inline Array zeros_like(const Array& x) {
  return zeros(x.stream(), x.shape(), x.dtype());
}

/** A filled array with the stream, shape and dtype of `x`. */
inline Array full_like(const Array& x, const Operand& value) {
  return full(x.stream(), x.shape(), value, x.dtype());
}

/** Ones with the stream, shape and dtype of `x`. */
inline Array ones_like(const Array& x) {
  return full_like(x, 1);
}

/** `start + i * step` for each value before `stop`. If all three are integers the values are exact
 *  and must fit the dtype; otherwise they are computed in float64 and cast. */
template <class Start, class Stop, class Step, detail::RequireNumbers<Start, Stop, Step> = 0>
Array arange(StreamRef on, Start start, Stop stop, Step step, DType dtype) {
  if constexpr (detail::k_is_integer<Start> && detail::k_is_integer<Stop> &&
                detail::k_is_integer<Step>) {
    return Array::from_call(WeftArray_ArangeInt, on.get(), to_c(dtype),
                            detail::narrow<std::int64_t>(start), detail::narrow<std::int64_t>(stop),
                            detail::narrow<std::int64_t>(step));
  } else {
    return Array::from_call(WeftArray_Arange, on.get(), to_c(dtype), detail::to_double(start),
                            detail::to_double(stop), detail::to_double(step));
  }
}

/** A range from `start` to before `stop`, in steps of 1. */
template <class Start, class Stop, detail::RequireNumbers<Start, Stop> = 0>
Array arange(StreamRef on, Start start, Stop stop, DType dtype) {
  return arange(on, start, stop, 1, dtype);
}

/** A range from 0 to before `stop`. */
template <class Stop, detail::RequireNumbers<Stop> = 0>
Array arange(StreamRef on, Stop stop, DType dtype) {
  return arange(on, 0, stop, 1, dtype);
}

/** A range of `T` from `start` to before `stop`. */
template <class T, class Start, class Stop, class Step = int,
          detail::RequireNumbers<Start, Stop, Step> = 0>
Array arange(StreamRef on, Start start, Stop stop, Step step = 1) {
  return arange(on, start, stop, step, dtype_of<T>());
}

/** A range of `T` from 0 to before `stop`. */
template <class T, class Stop, detail::RequireNumbers<Stop> = 0>
Array arange(StreamRef on, Stop stop) {
  return arange(on, 0, stop, 1, dtype_of<T>());
}

/** Sets element `i` of a 1-d array to `start + i * step`, as arange() would. */
template <class Start, class Step, detail::RequireNumbers<Start, Step> = 0>
void arange_into(Start start, Step step, const Array& into) {
  if constexpr (detail::k_is_integer<Start> && detail::k_is_integer<Step>) {
    check(WeftArray_ArangeIntInto(detail::narrow<std::int64_t>(start),
                                  detail::narrow<std::int64_t>(step), into.get()));
  } else {
    check(WeftArray_ArangeInto(detail::to_double(start), detail::to_double(step), into.get()));
  }
}

/** Whether a range includes its upper bound: whether linspace() ends on `stop`, for one. */
enum class Endpoint : std::uint8_t { included = 0, excluded = WEFT_LINSPACE_OPEN };

/** `count` evenly spaced values from `start` to `stop`. */
inline Array linspace(StreamRef on, double start, double stop, std::int64_t count, DType dtype,
                      Endpoint endpoint = Endpoint::included) {
  return Array::from_call(WeftArray_Linspace, on.get(), to_c(dtype), start, stop, count,
                          static_cast<std::uint64_t>(endpoint));
}

/** `count` evenly spaced values of type `T`. */
template <class T>
Array linspace(StreamRef on, double start, double stop, std::int64_t count,
               Endpoint endpoint = Endpoint::included) {
  return linspace(on, start, stop, count, dtype_of<T>(), endpoint);
}

/** Fills a 1-d array as linspace() would. */
inline void linspace_into(double start, double stop, const Array& into,
                          Endpoint endpoint = Endpoint::included) {
  check(WeftArray_LinspaceInto(start, stop, static_cast<std::uint64_t>(endpoint), into.get()));
}

/** Ones on one diagonal and zeros elsewhere. `diagonal` is 0 for the main one, positive above. */
inline Array eye(StreamRef on, std::int64_t rows, std::int64_t columns, DType dtype,
                 std::int64_t diagonal = 0) {
  return Array::from_call(WeftArray_Eye, on.get(), to_c(dtype), rows, columns, diagonal);
}

/** Ones of type `T` on one diagonal. */
template <class T>
Array eye(StreamRef on, std::int64_t rows, std::int64_t columns, std::int64_t diagonal = 0) {
  return eye(on, rows, columns, dtype_of<T>(), diagonal);
}

/** Fills a 2-d array as eye() would. */
inline void eye_into(const Array& into, std::int64_t diagonal = 0) {
  check(WeftArray_EyeInto(diagonal, into.get()));
}

/** A copy of `nbytes` of row-major host data. It may wait: the buffer is free again on return. */
inline Array from_host(StreamRef on, const void* data, std::uint64_t nbytes, const Shape& shape,
                       DType dtype) {
  return Array::from_call(WeftArray_FromHost, on.get(), to_c(dtype), shape.data(), shape.count(),
                          data, nbytes);
}

/** A copy of a contiguous container, such as a `std::vector`, under a shape. */
template <class Container>
Array from_host(StreamRef on, const Container& values, const Shape& shape) {
  using T = std::remove_pointer_t<decltype(std::data(values))>;
  return from_host(on, std::data(values), std::size(values) * sizeof(T), shape, dtype_of<T>());
}

/** A 1-d copy of a contiguous container. */
template <class Container>
Array from_host(StreamRef on, const Container& values) {
  return from_host(on, values, std::size(values));
}

/** The listed values under a shape: `from_host<float>(gpu, {1, 2, 3, 4}, {2, 2})`. */
template <class T>
Array from_host(StreamRef on, std::initializer_list<T> values, const Shape& shape) {
  return from_host(on, values.begin(), values.size() * sizeof(T), shape, dtype_of<T>());
}

/** A 1-d array of the listed values. */
template <class T>
Array from_host(StreamRef on, std::initializer_list<T> values) {
  return from_host(on, values, values.size());
}

}  // namespace weft
