// The text of single elements, as NumPy prints them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "kernels/common/scalar_value.hpp"

namespace weft::impl {

// Host memory that holds elements with no gaps.
struct Elements {
  DType dtype;
  std::span<const std::byte> bytes;

  [[nodiscard]] int64_t size() const { return std::ssize(bytes) / item_size(dtype); }
  ScalarValue operator[](int64_t index) const {
    return ScalarValue::read(dtype, &bytes[index * item_size(dtype)]);
  }
};

// A value by itself, with all the digits that it needs.
std::string scalar_text(ScalarValue value);

using ElementText = std::function<std::string(ScalarValue)>;

// One notation for all of `elements`, under which they have the same width and their points align.
// Floats get at most `precision` digits after the point.
ElementText common_notation(const Elements& elements, int64_t precision);

}  // namespace weft::impl
