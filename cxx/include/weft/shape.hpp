/** @file
 *  Shapes, strides and lists of axes.
 */
#pragma once

#include <weft/base.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <weft/detail/small_vector.hpp>
#include <weft/detail/traits.hpp>

namespace weft {

/** One integer for each axis, written as `7`, `{rows, 3}` or any container of integers.
 *
 *  Like a `std::vector` it has `[]`, `size`, `empty`, `data`, `begin`, `end` and `push_back`, and
 *  `count` gives the size as the C functions take it. It holds its values, so it can be kept, and
 *  needs no heap allocation for any rank that an array can have. */
template <class T>
class IntList : public detail::SmallVector<T, 32> {
 public:
  /** No values: the shape of a 0-d array. */
  IntList() = default;

  /** The given values, of any integer types. */
  template <class... Integers, detail::Require<(detail::k_is_integer<Integers> && ...)> = 0>
  IntList(Integers... values) {
    (this->push_back(detail::narrow<T>(values)), ...);
  }

  /** The values of a container. */
  template <class Range, detail::Require<detail::k_is_integer<detail::ItemOf<Range>>> = 0>
  IntList(const Range& values) {
    for (const auto value : values) {
      this->push_back(detail::narrow<T>(value));
    }
  }

  /** The `count` values at an address. */
  static IntList from_pointer(const T* values, std::int32_t count) {
    IntList list;
    for (std::int32_t i = 0; i < count; ++i) {
      list.push_back(values[i]);
    }
    return list;
  }

  /** Whether two lists have the same values. */
  friend bool operator==(const IntList& a, const IntList& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end());
  }

  /** Whether two lists differ. */
  friend bool operator!=(const IntList& a, const IntList& b) { return !(a == b); }

  /** Prints as a Python tuple: `(2, 3)`, `(5,)` or `()`. */
  friend std::ostream& operator<<(std::ostream& out, const IntList& list) {
    out << '(';
    for (std::size_t i = 0; i < list.size(); ++i) {
      out << (i == 0 ? "" : ", ") << list[i];
    }
    return out << (list.size() == 1 ? ",)" : ")");
  }
};

/** An extent for each axis. */
using Shape = IntList<std::int64_t>;

/** A step for each axis, in elements. */
using Strides = IntList<std::int64_t>;

/** The axes that a call works on: `0`, `{0, -1}`, a container, or `{}` for all of them.
 *  An empty container names no axis, as NumPy's `axis=()`. */
class Axes {
 public:
  /** Every axis. */
  Axes() = default;

  /** The given axes. */
  template <class... Integers, detail::Require<(detail::k_is_integer<Integers> && ...)> = 0>
  Axes(Integers... axes) : list_(axes...), all_(false) {}

  /** The axes in a container. */
  template <class Range, detail::Require<detail::k_is_integer<detail::ItemOf<Range>>> = 0>
  Axes(const Range& axes) : list_(axes), all_(false) {}

  /** Every axis, spelled out. */
  static Axes all() { return {}; }

  /** The `axes` argument of a C function. */
  [[nodiscard]] const std::int32_t* data() const noexcept { return list_.data(); }

  /** The `naxes` argument of a C function. */
  [[nodiscard]] std::int32_t count() const noexcept {
    return all_ ? std::int32_t{WEFT_ALL_AXES} : list_.count();
  }

 private:
  IntList<std::int32_t> list_;
  bool all_ = true;
};

}  // namespace weft
