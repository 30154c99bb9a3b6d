#pragma once

#include <algorithm>

#include "kernels/common/dtype.hpp"

namespace weft::impl::cpu {

// For buffers that take elements of any dtype. It grows with the dtype table.
using WidestElement =
    scalar::UnsignedOfSize<std::ranges::max(k_dtypes, {}, &DTypeInfo::item_size).item_size>::Type;

}  // namespace weft::impl::cpu
