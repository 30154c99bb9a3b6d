/** @file
 *  Joining, rolling and repeating arrays.
 */
#pragma once

#include <weft/array.h>

#include <cstdint>
#include <string>
#include <weft/array.hpp>
#include <weft/operands.hpp>
#include <weft/shape.hpp>

namespace weft {

/** Joins arrays of one rank along an axis, in the dtype that they promote to. */
inline Array concat(const Operands& arrays, std::int32_t axis = 0) {
  return Array::from_call(WeftArray_Concat, arrays.data(), arrays.count(), axis);
}

/** concat() into an array that exists. */
inline void concat_into(const Operands& arrays, const Array& into, std::int32_t axis = 0) {
  check(WeftArray_ConcatInto(arrays.data(), arrays.count(), axis, into.get()));
}

/** Joins arrays of one shape along a new axis, at position `axis` of the result. */
inline Array stack(const Operands& arrays, std::int32_t axis = 0) {
  return Array::from_call(WeftArray_Stack, arrays.data(), arrays.count(), axis);
}

/** stack() into an array that exists. */
inline void stack_into(const Operands& arrays, const Array& into, std::int32_t axis = 0) {
  check(WeftArray_StackInto(arrays.data(), arrays.count(), axis, into.get()));
}

namespace detail {

/** As many shifts as the C function will read. */
inline IntList<std::int64_t> shift_for_each(const IntList<std::int64_t>& shifts, const Axes& axes) {
  const std::int32_t needed = axes.count() == WEFT_ALL_AXES ? 1 : axes.count();
  if (shifts.count() == needed) {
    return shifts;
  }
  if (shifts.count() != 1) {
    refuse("weft::roll: got " + std::to_string(shifts.count()) +
           " shifts; it needs one, or one for each axis named");
  }
  IntList<std::int64_t> repeated;
  while (repeated.count() < needed) {
    repeated.push_back(shifts[0]);
  }
  return repeated;
}

}  // namespace detail

/** Moves elements `shifts[i]` places along `axes[i]`, wrapping around; one shift serves for all.
 *  With no axes given, the array is rolled in row-major order. */
inline Array roll(const Array& x, const IntList<std::int64_t>& shifts, const Axes& axes = {}) {
  return Array::from_call(WeftArray_Roll, x.get(), detail::shift_for_each(shifts, axes).data(),
                          axes.data(), axes.count());
}

/** roll() into an array that exists. */
inline void roll_into(const Array& x, const IntList<std::int64_t>& shifts, const Array& into,
                      const Axes& axes = {}) {
  check(WeftArray_RollInto(x.get(), detail::shift_for_each(shifts, axes).data(), axes.data(),
                           axes.count(), into.get()));
}

/** The array repeated `repeats[i]` times along each of the last axes, as `numpy.tile`. */
inline Array tile(const Array& x, const IntList<std::int64_t>& repeats) {
  return Array::from_call(WeftArray_Tile, x.get(), repeats.data(), repeats.count());
}

/** tile() into an array that exists. */
inline void tile_into(const Array& x, const IntList<std::int64_t>& repeats, const Array& into) {
  check(WeftArray_TileInto(x.get(), repeats.data(), repeats.count(), into.get()));
}

}  // namespace weft
