/** @file
 *  NumPy's .npy files.
 */
#pragma once

#include <weft/npy.h>

#include <string>
#include <weft/array.hpp>
#include <weft/stream.hpp>

namespace weft {

namespace detail {

/** A path cut short at a zero byte would name another file. */
inline const char* c_path(const std::string& path) {
  if (path.find('\0') != std::string::npos) {
    refuse("weft: a path contains a zero byte");
  }
  return path.c_str();
}

}  // namespace detail

/** Reads a .npy file onto a stream; it may wait. A bad file throws ErrorCode::io. */
inline Array load(StreamRef on, const std::string& path) {
  return Array::from_call(WeftArray_LoadNpy, on.get(), detail::c_path(path));
}

/** Waits, and writes a .npy file to exactly `path`. A failure leaves an older file whole. */
inline void save(const Array& x, const std::string& path) {
  check(WeftArray_SaveNpy(x.get(), detail::c_path(path)));
}

}  // namespace weft
