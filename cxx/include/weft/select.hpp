/** @file
 *  Choosing elements by a mask, and finding those that are not zero.
 */
#pragma once

#include <weft/select.h>

#include <cstdint>
#include <weft/array.hpp>

namespace weft {

/** `x[mask]`, where the `bool` mask has the shape of the first axes of `x`. Waits. */
inline Array select(const Array& x, const Array& mask) {
  return Array::from_call(WeftArray_Select, x.get(), mask.get());
}

/** select() with no wait: what does not fit in `into` is dropped, and spare room is set to 0. The
 *  0-d `count`, if given, is set to the number of true elements. */
inline void select_into(const Array& x, const Array& mask, const Array& into,
                        const Array& count = {}) {
  check(WeftArray_SelectInto(x.get(), mask.get(), into.get(), count.get()));
}

/** The coordinates of the elements that are not zero, one row for each axis of `x`. Waits. */
inline Array nonzero(const Array& x) {
  return Array::from_call(WeftArray_NonZero, x.get(), std::uint64_t{0});
}

/** nonzero() with no wait, in the way of select_into(). */
inline void nonzero_into(const Array& x, const Array& into, const Array& count = {}) {
  check(WeftArray_NonZeroInto(x.get(), 0, into.get(), count.get()));
}

/** The row-major positions of the elements that are not zero. Waits. */
inline Array flatnonzero(const Array& x) {
  return Array::from_call(WeftArray_NonZero, x.get(), std::uint64_t{WEFT_NONZERO_FLAT});
}

/** flatnonzero() with no wait, in the way of select_into(). */
inline void flatnonzero_into(const Array& x, const Array& into, const Array& count = {}) {
  check(WeftArray_NonZeroInto(x.get(), WEFT_NONZERO_FLAT, into.get(), count.get()));
}

}  // namespace weft
