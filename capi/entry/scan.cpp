#include "capi/entry/scan_arguments.hpp"
#include "capi/entry/side.hpp"
#include "capi/ops/scan/difference.hpp"

using namespace weft::impl;

WeftError* WeftArray_Scan(WeftReduction reduction, const WeftArray* x, int32_t axis,
                          const WeftScanOptions* options, WeftArray** out) {
  return returning(__func__, out, [&] {
    return scan(reduction_argument(reduction), array_argument(x, "x"), nullptr,
                scan_arguments(axis, options), nullptr);
  });
}

WeftError* WeftArray_ScanInto(WeftReduction reduction, const WeftArray* x, int32_t axis,
                              const WeftScanOptions* options, const WeftArray* into) {
  return guarded(__func__, [&] {
    scan(reduction_argument(reduction), array_argument(x, "x"), nullptr,
         scan_arguments(axis, options), into_argument(into));
  });
}

WeftError* WeftArray_LinearScan(const WeftArray* a, const WeftArray* b, const WeftArray* initial,
                                int32_t axis, const WeftScanOptions* options, WeftArray** out) {
  return returning(__func__, out, [&] {
    return linear_scan(operand_argument(a, "a"), operand_argument(b, "b"),
                       optional_operand(initial, "initial"),
                       scan_arguments(axis, options, WEFT_SCAN_REVERSED), nullptr);
  });
}

WeftError* WeftArray_LinearScanInto(const WeftArray* a, const WeftArray* b,
                                    const WeftArray* initial, int32_t axis,
                                    const WeftScanOptions* options, const WeftArray* into) {
  return guarded(__func__, [&] {
    linear_scan(operand_argument(a, "a"), operand_argument(b, "b"),
                optional_operand(initial, "initial"),
                scan_arguments(axis, options, WEFT_SCAN_REVERSED), into_argument(into));
  });
}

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
