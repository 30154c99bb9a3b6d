#include "capi/ops/matmul.hpp"
#include "capi/entry/arguments.hpp"

using namespace weft::impl;

WeftError* WeftArray_MatMul(const WeftArray* a, const WeftArray* b, WeftArray** out) {
  return returning(__func__, out,
                   [&] { return matmul(array_argument(a, "a"), array_argument(b, "b"), nullptr); });
}

WeftError* WeftArray_MatMulInto(const WeftArray* a, const WeftArray* b, const WeftArray* into) {
  return guarded(__func__, [&] {
    matmul(array_argument(a, "a"), array_argument(b, "b"), into_argument(into));
  });
}
