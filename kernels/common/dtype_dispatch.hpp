// From a dtype known at run time to the C++ type that holds it.
#pragma once

#include <tuple>
#include <utility>

#include "kernels/common/dtype.hpp"
#include "kernels/scalar/traits.hpp"

namespace weft::impl {

template <DType Value>
struct DTypeTag {
  static constexpr DType k_dtype = Value;
  using Type =
      std::tuple_element_t<static_cast<int>(Value) - 1,
                           std::tuple<uint8_t, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t,
                                      uint32_t, uint64_t, float16, bfloat16, float, double>>;
};

// Calls `visitor` with the DTypeTag of `dtype`.
template <int Candidate = 1, class Visitor>
auto visit_dtype(DType dtype, const Visitor& visitor) {
  if constexpr (Candidate < k_dtype_count) {
    if (static_cast<int>(dtype) != Candidate) {
      return visit_dtype<Candidate + 1>(dtype, visitor);
    }
  }
  return visitor(DTypeTag<static_cast<DType>(Candidate)>());
}

// Calls `visitor` with a value of the unsigned type of `size` bytes.
template <class Visitor>
auto visit_width(int size, const Visitor& visitor) {
  switch (size) {
    case 1:
      return visitor(uint8_t{});
    case 2:
      return visitor(uint16_t{});
    case 4:
      return visitor(uint32_t{});
    default:
      return visitor(uint64_t{});
  }
}

}  // namespace weft::impl
