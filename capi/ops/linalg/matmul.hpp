// The matrix product, as matmul.h describes it.
#pragma once

#include <optional>

#include "capi/runtime/array.hpp"

namespace weft::impl {

Array matmul(const Array& a, const Array& b, std::optional<DType> chosen, const Array* into);

}  // namespace weft::impl
