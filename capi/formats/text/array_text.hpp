// The text of NumPy's str(array), from elements in host memory.
#pragma once

#include <cstdint>
#include <string>

#include "capi/formats/text/element_text.hpp"
#include "kernels/common/dims.hpp"

namespace weft::impl {

// As WeftFormatOptions. All are positive.
struct PrintOptions {
  int64_t precision = 8;
  int64_t threshold = 1000;
  int64_t edge_items = 3;
  int64_t line_width = 75;
};

// How many positions of each axis are shown. Where that is fewer than the axis has, half are its
// first and half its last.
Dims shown_shape(const Dims& shape, const PrintOptions& options);

// `shown` holds the elements of shown_shape(), in row-major order.
std::string array_text(const Dims& shape, const Elements& shown, const PrintOptions& options);

}  // namespace weft::impl
