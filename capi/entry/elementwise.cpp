#include "capi/ops/core/elementwise.hpp"
#include "capi/entry/arguments.hpp"

using namespace weft::impl;

WeftError* WeftArray_Unary(WeftOp op, const WeftArray* x, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return unary(op_argument(op), operand_argument(x, "x"), nullptr);
                   }));
}

WeftError* WeftArray_UnaryInto(WeftOp op, const WeftArray* x, const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   unary(op_argument(op), operand_argument(x, "x"), into_argument(into));
                 }));
}

WeftError* WeftArray_Binary(WeftOp op, const WeftArray* a, const WeftArray* b, WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return binary(op_argument(op), operand_argument(a, "a"),
                                   operand_argument(b, "b"), nullptr);
                   }));
}

WeftError* WeftArray_BinaryInto(WeftOp op, const WeftArray* a, const WeftArray* b,
                                const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   binary(op_argument(op), operand_argument(a, "a"), operand_argument(b, "b"),
                          into_argument(into));
                 }));
}

WeftError* WeftArray_Where(const WeftArray* condition, const WeftArray* a, const WeftArray* b,
                           WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return where(operand_argument(condition, "condition"),
                                  operand_argument(a, "a"), operand_argument(b, "b"), nullptr);
                   }));
}

WeftError* WeftArray_WhereInto(const WeftArray* condition, const WeftArray* a, const WeftArray* b,
                               const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   where(operand_argument(condition, "condition"), operand_argument(a, "a"),
                         operand_argument(b, "b"), into_argument(into));
                 }));
}

WeftError* WeftArray_Clip(const WeftArray* x, const WeftArray* low, const WeftArray* high,
                          WeftArray** out) {
  return returning(__func__, out, deferrable([&] {
                     return clip(operand_argument(x, "x"), optional_operand(low, "low"),
                                 optional_operand(high, "high"), nullptr);
                   }));
}

WeftError* WeftArray_ClipInto(const WeftArray* x, const WeftArray* low, const WeftArray* high,
                              const WeftArray* into) {
  return guarded(__func__, deferrable([&] {
                   clip(operand_argument(x, "x"), optional_operand(low, "low"),
                        optional_operand(high, "high"), into_argument(into));
                 }));
}
