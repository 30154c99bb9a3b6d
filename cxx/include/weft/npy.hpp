/** @file
 *  NumPy's .npy files.
 */
#pragma once

#include <weft/npy.h>

#include <string>
#include <weft/array.hpp>
#include <weft/stream.hpp>

namespace weft {

/** Reads a .npy file onto a stream; it may wait. A bad file throws ErrorCode::io. */
inline Array load(StreamRef on, const std::string& path) {
  return Array::from_call(WeftArray_LoadNpy, on.get(), detail::c_string(path, "a path"));
}

/** Waits, and writes a .npy file to exactly `path`. A failure leaves an older file whole. */
inline void save(const Array& x, const std::string& path) {
  check(WeftArray_SaveNpy(x.get(), detail::c_string(path, "a path")));
}

}  // namespace weft
