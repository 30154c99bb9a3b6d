// The matrix product, as matmul.h describes it.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

Array matmul(const Array& a, const Array& b, const Array* into);

}  // namespace weft::impl
