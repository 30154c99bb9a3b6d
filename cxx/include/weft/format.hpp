/** @file
 *  Arrays as text.
 */
#pragma once

#include <weft/array.h>

#include <cstdint>
#include <ostream>
#include <string>
#include <weft/array.hpp>
#include <weft/text.hpp>

namespace weft {

/** NumPy's print options, set in a chain: `FormatOptions().precision(3).line_width(120)`.
 *  Zero stands for the default, except as a precision or a threshold. */
class FormatOptions {
 public:
  /** The defaults. */
  FormatOptions() noexcept { options_.struct_size = sizeof(options_); }

  /** The most digits after the point; by default 8. */
  FormatOptions& precision(std::int64_t digits) noexcept {
    options_.precision = digits == 0 ? std::int64_t{WEFT_FORMAT_NO_DECIMALS} : digits;
    return *this;
  }

  /** Larger arrays are summarised; by default 1000 elements. */
  FormatOptions& threshold(std::int64_t size) noexcept {
    options_.threshold = size == 0 ? 1 : size;  // One element prints the same either way.
    return *this;
  }

  /** Items kept at each end of a summarised axis; by default 3. */
  FormatOptions& edge_items(std::int64_t count) noexcept {
    options_.edge_items = count;
    return *this;
  }

  /** Where lines wrap; by default 75 characters. */
  FormatOptions& line_width(std::int64_t characters) noexcept {
    options_.line_width = characters;
    return *this;
  }

  /** The C struct, borrowed. */
  [[nodiscard]] const WeftFormatOptions* get() const noexcept { return &options_; }

 private:
  WeftFormatOptions options_{};
};

/** Waits, and gives the text that NumPy's `str` would. */
inline std::string to_string(const Array& x, const FormatOptions& options = {}) {
  return Text::from_call(WeftArray_Format, x.get(), options.get()).str();
}

/** Waits, and prints to_string(). */
inline std::ostream& operator<<(std::ostream& out, const Array& x) {
  return out << to_string(x);
}

}  // namespace weft
