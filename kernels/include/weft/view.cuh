/** @file
 *  Strided views. A kernel parameter of this type takes an array with any strides.
 */
#pragma once

#include <weft/integers.cuh>
#include <weft/ptr.cuh>

#ifndef __CUDACC_RTC__
/** The GPU's call behind `assert`, a macro that `NDEBUG` would remove. NVRTC declares it itself. */
extern "C" __device__ void __assertfail(const char* message, const char* file, unsigned line,
                                        const char* function, size_t char_size);
#endif

namespace weft {

/** `Rank` axes over a Ptr, with strides in elements. Define `WEFT_CHECK_BOUNDS` to check every
 *  index as at() does. The layout is fixed: the address, the extents, then the strides. */
template <class Element, int Rank, Space Where = Space::global>
class View {
  static_assert(Rank >= 1, "a 0-d array is passed as a Ptr");

 public:
  using element_type = Element;         /**< What it holds. */
  static constexpr int rank = Rank;     /**< The number of axes. */
  static constexpr Space space = Where; /**< Where the elements are. */

  /** Leaves it unset; `View{}` is empty. */
  View() = default;

  /** Row-major, with no gaps. */
  WEFT_HOST_DEVICE View(Ptr<Element, Where> origin, const int64_t (&extents)[Rank])
      : origin_(origin) {
    int64_t step = 1;
    for (int axis = Rank - 1; axis >= 0; --axis) {
      extents_[axis] = extents[axis];
      strides_[axis] = step;
      step *= extents[axis];
    }
  }

  /** Any strides. `origin` is element (0, ..., 0). */
  WEFT_HOST_DEVICE View(Ptr<Element, Where> origin, const int64_t (&extents)[Rank],
                        const int64_t (&strides)[Rank])
      : origin_(origin) {
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = extents[axis];
      strides_[axis] = strides[axis];
    }
  }

  /** Adds const. */
  template <class Mutable, class = typename detail::AddsConst<Mutable, Element>::Type>
  WEFT_HOST_DEVICE View(const View<Mutable, Rank, Where>& other)
      : View(other.origin_, other.extents_, other.strides_) {}

  /** Element (0, ..., 0). */
  WEFT_HOST_DEVICE Ptr<Element, Where> data() const { return origin_; }
  /** The length of an axis. */
  WEFT_HOST_DEVICE int64_t extent(int axis) const { return extents_[axis]; }
  /** The step along an axis, in elements. It may be negative or zero. */
  WEFT_HOST_DEVICE int64_t stride(int axis) const { return strides_[axis]; }

  /** The number of elements. */
  WEFT_HOST_DEVICE int64_t size() const {
    int64_t count = 1;
    for (int axis = 0; axis < Rank; ++axis) {
      count *= extents_[axis];
    }
    return count;
  }

  /** Elements times their size, whatever the strides. */
  WEFT_HOST_DEVICE uint64_t nbytes() const {
    return static_cast<uint64_t>(size()) * sizeof(Element);
  }

  /** Whether there is an element at these indices. */
  template <class... Indices>
  WEFT_HOST_DEVICE bool contains(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "a view takes one index for each axis");
    int axis = 0;
    return (... && (static_cast<uint64_t>(indices) < static_cast<uint64_t>(extents_[axis++])));
  }

  /** A pointer to one element, for atomics and read-only loads. */
  template <class... Indices>
  WEFT_DEVICE_FUNCTION Ptr<Element, Where> pointer(Indices... indices) const {
    static_assert(sizeof...(Indices) == Rank, "a view takes one index for each axis");
#ifdef WEFT_CHECK_BOUNDS
    check(contains(indices...));
#endif
    int axis = 0;
    int64_t offset = 0;
    (..., (offset += static_cast<int64_t>(indices) * strides_[axis++]));
    return origin_ + offset;
  }

  /** One element. */
  template <class... Indices>
  WEFT_DEVICE_FUNCTION Element& operator()(Indices... indices) const {
    return *pointer(indices...);
  }

  /** One element. An index out of bounds stops the kernel, as a failed `assert` does. */
  template <class... Indices>
  WEFT_DEVICE_FUNCTION Element& at(Indices... indices) const {
    check(contains(indices...));
    return *pointer(indices...);
  }

  /** The element at a position in row-major order, from 0 up to size(). */
  WEFT_DEVICE_FUNCTION Element& flat(int64_t position) const {
#ifdef WEFT_CHECK_BOUNDS
    check(position >= 0 && position < size());
#endif
    int64_t offset = 0;
    for (int axis = Rank - 1; axis > 0; --axis) {
      offset += position % extents_[axis] * strides_[axis];
      position /= extents_[axis];
    }
    return origin_[offset + (position * strides_[0])];
  }

 private:
  template <class, int, Space>
  friend class View;

  static WEFT_DEVICE_FUNCTION void check(bool in_bounds) {
    if (!in_bounds) {
      __assertfail("index is in bounds", __FILE__, __LINE__, "weft::View", sizeof(char));
    }
  }

  Ptr<Element, Where> origin_;
  int64_t extents_[Rank];
  int64_t strides_[Rank];
};

}  // namespace weft
