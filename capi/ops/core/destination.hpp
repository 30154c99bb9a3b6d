// Where an operation's result goes. Every operation takes `into`, which is null for a new array.
#pragma once

#include <string_view>

#include "capi/ops/core/promotion.hpp"
#include "capi/runtime/array.hpp"

namespace weft::impl {

void check_writable(const Array& into);
void check_castable(OperandType result, const Array& into);
// Also checks the two above.
void check_destination(const Array& into, DType dtype, const Dims& shape);

// For a result that is a "count" or a "position", as `noun` says. Refuses a destination, unless it
// is null, whose dtype lacks one of the integers from 0 to `largest`. `name` is its parameter's.
void check_holds(const Array* into, int64_t largest, std::string_view noun,
                 std::string_view name = "into");

// Broadcasts and casts freely, within one device; the two may overlap.
void assign(const Array& from, const Array& into);

// Has `fill` write a result of exactly this dtype and shape to an array that no input overlaps:
// `into` itself where it can, else a new one.
template <class Fill>
Array produce(const Array* into, bool overlaps_input, Stream& stream, DType dtype,
              const Dims& shape, const Fill& fill) {
  if (into != nullptr) {
    check_destination(*into, dtype, shape);
  }
  const bool direct = into != nullptr && into->dtype == dtype && !overlaps_input;
  Array result = direct ? *into : Array::empty(stream, dtype, shape);
  if (result.size() > 0) {
    fill(result);
  }
  if (into != nullptr && !direct) {
    assign(result, *into);
  }
  return result;
}

}  // namespace weft::impl
