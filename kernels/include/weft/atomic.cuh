/** @file
 *  Atomic operations on elements of 2, 4 or 8 bytes in global or shared memory. Each returns the
 *  value that was there before, and orders no other access.
 */
#pragma once

#include <weft/float16.hpp>
#include <weft/ptr.cuh>
#include <weft/words.cuh>

namespace weft {
namespace detail {

/** Whether a type is an integer. */
template <class Element, class = void>
inline constexpr bool is_integer = false;
/** See above. */
template <class Element>
inline constexpr bool is_integer<Element, decltype(void(Element() % Element()))> = true;

/** Whether the GPU has integer atomics of this type's width. */
template <class Element>
inline constexpr bool is_wide_integer = is_integer<Element> && sizeof(Element) >= 4;

/** The element as the word that CUDA's atomics take. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Word<sizeof(Element)>* atomic_word(Ptr<Element, Where> target) {
  static_assert(sizeof(Element) == 2 || sizeof(Element) == 4 || sizeof(Element) == 8,
                "atomics need an element of 2, 4 or 8 bytes");
  static_assert(alignof(Element) == sizeof(Element), "atomics need an element aligned to its size");
  static_assert(Where != Space::local, "atomics do not work in local memory");
  return target.template as<Word<sizeof(Element)>>().get();
}

/** A value's bits. */
template <class Element>
WEFT_DEVICE_FUNCTION Word<sizeof(Element)> to_word(Element value) {
  return bit_cast<Word<sizeof(Element)>>(value);
}

/** A wide integer as the type of the same sign that `atomicMin` and `atomicMax` take. */
template <class Element>
WEFT_DEVICE_FUNCTION auto to_ordered_word(Element value) {
  if constexpr (Element(-1) > Element(1)) {
    return to_word(value);
  } else if constexpr (sizeof(Element) == 4) {
    return static_cast<int>(value);
  } else {
    return static_cast<long long>(value);
  }
}

/** Keeps an operand out of template argument deduction, so that it converts. */
template <class Element>
using AtomicOperand = typename Ptr<Element>::element_type;

}  // namespace detail

/** Stores `desired` if the element has the bits of `expected`. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_compare_exchange(Ptr<Element, Where> target,
                                                     detail::AtomicOperand<Element> expected,
                                                     detail::AtomicOperand<Element> desired) {
  return detail::bit_cast<Element>(
      atomicCAS(detail::atomic_word(target), detail::to_word(expected), detail::to_word(desired)));
}

/** Replaces the element by `update` of it, which may be called more than once. */
template <class Element, Space Where, class Update>
WEFT_DEVICE_FUNCTION Element atomic_update(Ptr<Element, Where> target, Update update) {
  auto* const word = detail::atomic_word(target);
  auto seen = *static_cast<const volatile detail::Word<sizeof(Element)>*>(word);
  while (true) {
    const auto before = detail::bit_cast<Element>(seen);
    const auto found = atomicCAS(word, seen, detail::to_word(Element(update(before))));
    if (found == seen) {
      return before;
    }
    seen = found;
  }
}

/** Stores `value`. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_exchange(Ptr<Element, Where> target,
                                             detail::AtomicOperand<Element> value) {
  if constexpr (sizeof(Element) >= 4) {
    return detail::bit_cast<Element>(
        atomicExch(detail::atomic_word(target), detail::to_word(value)));
  } else {
    return atomic_update(target, [value](Element) { return value; });
  }
}

/** Adds `value`. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_add(Ptr<Element, Where> target,
                                        detail::AtomicOperand<Element> value) {
  if constexpr (detail::is_wide_integer<Element>) {
    return Element(atomicAdd(detail::atomic_word(target), detail::to_word(value)));
  } else if constexpr (sizeof(Element) >= 4) {
    static_assert(Where != Space::local, "atomics do not work in local memory");
    return atomicAdd(target.get(), value);
  } else {
    return atomic_update(target, [value](Element old) { return old + value; });
  }
}

/** Keeps the smaller of the element and `value`; NaN if either is. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_min(Ptr<Element, Where> target,
                                        detail::AtomicOperand<Element> value) {
  if constexpr (detail::is_wide_integer<Element>) {
    auto word = detail::to_ordered_word(value);
    return Element(atomicMin(reinterpret_cast<decltype(word)*>(detail::atomic_word(target)), word));
  } else {
    return atomic_update(target,
                         [value](Element old) { return old <= value || old != old ? old : value; });
  }
}

/** Keeps the larger of the element and `value`; NaN if either is. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_max(Ptr<Element, Where> target,
                                        detail::AtomicOperand<Element> value) {
  if constexpr (detail::is_wide_integer<Element>) {
    auto word = detail::to_ordered_word(value);
    return Element(atomicMax(reinterpret_cast<decltype(word)*>(detail::atomic_word(target)), word));
  } else {
    return atomic_update(target,
                         [value](Element old) { return old >= value || old != old ? old : value; });
  }
}

/** Clears the bits that `mask` lacks. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_and(Ptr<Element, Where> target,
                                        detail::AtomicOperand<Element> mask) {
  static_assert(detail::is_wide_integer<Element>, "it needs an integer of 4 or 8 bytes");
  return Element(atomicAnd(detail::atomic_word(target), detail::to_word(mask)));
}

/** Sets the bits of `mask`. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_or(Ptr<Element, Where> target,
                                       detail::AtomicOperand<Element> mask) {
  static_assert(detail::is_wide_integer<Element>, "it needs an integer of 4 or 8 bytes");
  return Element(atomicOr(detail::atomic_word(target), detail::to_word(mask)));
}

/** Flips the bits of `mask`. */
template <class Element, Space Where>
WEFT_DEVICE_FUNCTION Element atomic_xor(Ptr<Element, Where> target,
                                        detail::AtomicOperand<Element> mask) {
  static_assert(detail::is_wide_integer<Element>, "it needs an integer of 4 or 8 bytes");
  return Element(atomicXor(detail::atomic_word(target), detail::to_word(mask)));
}

}  // namespace weft
