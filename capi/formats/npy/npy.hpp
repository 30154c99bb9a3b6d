// Arrays to and from .npy files, a bounded piece at a time.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

Array load_npy(Stream& stream, const char* path);

// A scalar is saved as a 0-d array.
void save_npy(const Array& array, const char* path);

}  // namespace weft::impl
