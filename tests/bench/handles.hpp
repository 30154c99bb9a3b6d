// Ownership of the C ABI's handles, and its errors as exceptions.
#pragma once

#include <weft/weft.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace weft::bench {

using ArrayPtr = std::shared_ptr<const WeftArray>;
using ExprPtr = std::shared_ptr<const WeftExpr>;
using Extents = std::vector<std::int64_t>;

inline void check(WeftError* error) {
  if (error != nullptr) {
    const std::string message = WeftError_GetMessage(error);
    WeftError_Release(error);
    throw std::runtime_error(message);
  }
}

// Calls a function whose last parameter receives a handle, and owns that handle.
template <class Handle, class Function, class... Args>
std::shared_ptr<const Handle> make_handle(void (*release)(const Handle*), Function function,
                                          Args... args) {
  Handle* handle = nullptr;
  check(function(args..., &handle));
  return {handle, release};
}

template <class Function, class... Args>
ArrayPtr make_array(Function function, Args... args) {
  return make_handle(WeftArray_Release, function, args...);
}

// A formula of the first `count` of the inputs a, b, c and d.
inline ExprPtr make_expr(const std::string& text, std::int32_t count) {
  static constexpr const char* k_names[] = {"a", "b", "c", "d"};
  return make_handle(WeftExpr_Release, WeftExpr_Create, text.c_str(), k_names, count);
}

}  // namespace weft::bench
