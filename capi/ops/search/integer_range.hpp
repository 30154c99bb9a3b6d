// The range of an array of integers or bools. Each function gives nothing if that has more than
// `longest` values.
#pragma once

#include <optional>

#include "capi/runtime/array.hpp"

namespace weft::impl {

// It lies within the range of the dtype.
struct IntegerRange {
  int64_t least;  // wrapped, for uint64
  int64_t length;
  bool is_guess = false;  // whether elements may lie outside it
};

std::optional<IntegerRange> range_of_dtype(DType dtype, int64_t longest);

// These wait, and need 8 or more elements. A guess reads a sample, and leaves room on each side.
std::optional<IntegerRange> guess_range(const Array& x, int64_t longest);
std::optional<IntegerRange> measure_range(const Array& x, int64_t longest);

}  // namespace weft::impl
