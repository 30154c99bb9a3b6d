// Whether arrays share memory. Addresses are compared, so two handles over one buffer are seen.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

// False only if no byte is shared.
bool may_overlap(const Array& a, const Array& b);

// Whether writing `output` could change an element of `input` that is still to be read, when that
// is walked with `strides` over the shape of `output`. Reading the very element that is written is
// safe.
bool overwrites_unread(const Array& output, const Array& input, const Dims& strides);

// False only if no two elements share an address.
bool may_overlap_itself(const Array& array);

}  // namespace weft::impl
