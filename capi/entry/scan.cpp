#include "capi/entry/arguments.hpp"
#include "capi/entry/side.hpp"
#include "capi/ops/difference.hpp"

using namespace weft::impl;

WeftError* WeftArray_AdjacentDifference(WeftOp op, const WeftArray* x, int32_t axis, WeftSide side,
                                        WeftArray** out) {
  return returning(__func__, out, [&] {
    return adjacent_difference(op_argument(op), array_argument(x, "x"), axis, side_argument(side),
                               nullptr);
  });
}

WeftError* WeftArray_AdjacentDifferenceInto(WeftOp op, const WeftArray* x, int32_t axis,
                                            WeftSide side, const WeftArray* into) {
  return guarded(__func__, [&] {
    adjacent_difference(op_argument(op), array_argument(x, "x"), axis, side_argument(side),
                        into_argument(into));
  });
}

WeftError* WeftArray_Diff(const WeftArray* x, int32_t axis, int32_t order, WeftArray** out) {
  return returning(__func__, out,
                   [&] { return diff(array_argument(x, "x"), axis, order, nullptr); });
}

WeftError* WeftArray_DiffInto(const WeftArray* x, int32_t axis, int32_t order,
                              const WeftArray* into) {
  return guarded(__func__, [&] { diff(array_argument(x, "x"), axis, order, into_argument(into)); });
}
