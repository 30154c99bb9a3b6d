#pragma once

#include <array>
#include <cstring>

#include "capi/ops/core/transfer.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/reduce/reduce.hpp"

namespace weft::impl {

// Waits, once, for the min, the max or both of an array that is not empty.
template <size_t Count>
std::array<ScalarValue, Count> read_extremes(const Array& x,
                                             const std::array<Reduction, Count>& reductions) {
  const Array found = Array::empty(*x.stream, x.dtype, {int64_t{Count}});
  for (size_t which = 0; which < Count; ++which) {
    Computation computation;
    ReduceRequest request;
    request.reduction = reductions[which];
    const Array into = index(found, 0, static_cast<int64_t>(which));
    reduce(computation, computation.input(x, "x"), request, &into);
  }
  std::array<std::byte, Count * sizeof(ElementBits)> bytes{};
  to_host(found, bytes.data());
  const size_t size = item_size(x.dtype);
  std::array<ScalarValue, Count> extremes{};
  for (size_t which = 0; which < Count; ++which) {
    extremes[which] = {x.dtype, 0};
    std::memcpy(&extremes[which].bits, &bytes[which * size], size);
  }
  return extremes;
}

}  // namespace weft::impl
