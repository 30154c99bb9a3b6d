// Whether arrays share memory. Addresses are compared, so two handles over one buffer are seen.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

// The bytes from an array's lowest element to the end of its highest.
Block footprint(const Array& array);

// False only if no byte is shared.
bool may_overlap(const Array& a, const Array& b);

// Whether `input`, walked with `strides` over the shape of `output`, is at each step the very
// element that is written.
bool is_same_elements(const Array& input, const Dims& strides, const Array& output);

// False only if no two elements share an address.
bool may_overlap_itself(const Array& array);

}  // namespace weft::impl
