#pragma once

#include "capi/ops/reduce.hpp"
#include "capi/ops/transfer.hpp"

namespace weft::impl {

// Waits for the min or the max of an array that is not empty.
inline ScalarValue read_extreme(Reduction reduction, const Array& x) {
  Computation computation;
  ReduceRequest request;
  request.reduction = reduction;
  ScalarValue extreme{x.dtype, 0};
  to_host(reduce(computation, computation.input(x, "x"), request, nullptr),
          reinterpret_cast<std::byte*>(&extreme.bits));
  return extreme;
}

}  // namespace weft::impl
