/** @file
 *  Operations along an axis, in which each element depends on its neighbours.
 */
#pragma once

#include <weft/scan.h>

#include <cstdint>
#include <weft/array.hpp>
#include <weft/op.hpp>

namespace weft {

/** Which neighbour an element is paired with. */
enum class Side : WeftSide {
  left = WEFT_SIDE_LEFT,  /**< `out[i] = op(x[i], x[i-1])`; the first element is kept. */
  right = WEFT_SIDE_RIGHT /**< `out[i] = op(x[i], x[i+1])`; the last element is kept. */
};

/** Combines each element with its neighbour along an axis; the result has the shape of `x`.
 *  `op` is any op of two operands whose result has the dtype of `x`. */
inline Array adjacent_difference(const Array& x, std::int32_t axis = -1, Side side = Side::left,
                                 Op op = Op::subtract) {
  return Array::from_call(WeftArray_AdjacentDifference, to_c(op), x.get(), axis,
                          static_cast<WeftSide>(side));
}

/** adjacent_difference() into an array that exists. Given `x` itself it needs no second array. */
inline void adjacent_difference_into(const Array& x, const Array& into, std::int32_t axis = -1,
                                     Side side = Side::left, Op op = Op::subtract) {
  check(WeftArray_AdjacentDifferenceInto(to_c(op), x.get(), axis, static_cast<WeftSide>(side),
                                         into.get()));
}

/** `x[i+1] - x[i]` along an axis, taken `order` times, as `numpy.diff`. */
inline Array diff(const Array& x, std::int32_t order = 1, std::int32_t axis = -1) {
  return Array::from_call(WeftArray_Diff, x.get(), axis, order);
}

/** diff() into an array that exists. */
inline void diff_into(const Array& x, const Array& into, std::int32_t order = 1,
                      std::int32_t axis = -1) {
  check(WeftArray_DiffInto(x.get(), axis, order, into.get()));
}

}  // namespace weft
