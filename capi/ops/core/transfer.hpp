// Moving elements between devices, and to and from the caller's memory.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

// Broadcasts, casts freely and crosses devices.
void copy_into(const Array& from, const Array& into);

// A new row-major array.
Array copy_to(const Array& array, Stream& stream);

// The caller's memory holds the array's elements in row-major order. Both are done with it when
// they return.
void from_host(const std::byte* data, const Array& into);
void to_host(const Array& array, std::byte* data);

// The array's address, for the caller. Pending work on its memory is finished first.
std::byte* give_out(const Array& array);

// Orders the caller's own work on `stream` as Weft's would be. Called before that work and after.
void order_foreign_access(const Array& array, Stream& stream, Access access);

}  // namespace weft::impl
