#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

// In the place of a length: the sum of the counts.
inline constexpr int64_t k_infer_length = -1;

// As index.h describes them. `counts` may be a scalar.
Array repeat(const Array& x, const Array& counts, int32_t axis, int64_t length);
void repeat_into(const Array& x, const Array& counts, int32_t axis, const Array& into);

}  // namespace weft::impl
