// The same values under different strides, and the index arithmetic of reference loops.
#pragma once

#include <array>
#include <cstdint>
#include <ostream>
#include <vector>
#include <weft/array.hpp>

#include "tests/support/checks.hpp"

namespace weft::test {

enum class Layout : std::uint8_t {
  row_major,
  offset,    // Contiguous, but one element past an aligned address.
  padded,    // Three unused elements between rows.
  stepped,   // Every second position of every axis.
  reversed,  // Every stride is negative.
  column_major
};

inline constexpr std::array k_layouts{Layout::row_major, Layout::offset,   Layout::padded,
                                      Layout::stepped,   Layout::reversed, Layout::column_major};

std::ostream& operator<<(std::ostream& out, Layout layout);

/** A view of rank 1 or more with given values, inside a larger array on the device under test. */
class LaidOut {
 public:
  template <class T>
  LaidOut(Layout layout, const std::vector<T>& values, const Shape& shape)
      : LaidOut(layout, values.data(), dtype_of<T>(), shape) {}

  [[nodiscard]] const Array& view() const { return view_; }

  /** Whether the elements around and between those of the view are as they were. */
  [[nodiscard]] Outcome gaps_are_intact() const;

 private:
  LaidOut(Layout layout, const void* values, DType dtype, const Shape& shape);

  Array whole_;
  Array view_;
  std::vector<bool> is_in_view_;
};

/** The position on each axis of an element, given its row-major index. */
std::vector<std::int64_t> unravel(std::int64_t index, const Shape& shape);

/** The row-major index of the element at a position. */
std::int64_t ravel(const std::vector<std::int64_t>& position, const Shape& shape);

/** The row-major distance between neighbours along an axis. */
std::int64_t pitch_of(const Shape& shape, int axis);

/** A shape with one extent replaced. */
Shape with_extent(const Shape& shape, int axis, std::int64_t extent);

}  // namespace weft::test
