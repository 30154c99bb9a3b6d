// Whether elements are members of a set, as search.h describes it.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

Array is_in(const Array& x, const Array& set, bool invert, const Array* into);

}  // namespace weft::impl
