#pragma once

#include <string>

#include "capi/formats/text/array_text.hpp"
#include "capi/runtime/array.hpp"

namespace weft::impl {

// A broadcast view can ask for more text than any machine holds.
inline constexpr int64_t k_max_shown_elements = int64_t{1} << 26U;

// Waits, and fetches only the elements that are shown.
std::string print_array(const Array& array, const PrintOptions& options);

}  // namespace weft::impl
