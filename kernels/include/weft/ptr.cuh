/** @file
 *  Pointers whose type says which memory they point into.
 */
#pragma once

#include <weft/attributes.hpp>

namespace weft {

/** A kind of GPU memory. */
enum class Space : int {
  generic,  /**< Any of the others; the GPU finds out on each access. */
  global,   /**< Where arrays live. */
  shared,   /**< A block's `__shared__` memory. */
  constant, /**< `__constant__` memory. */
  local,    /**< A thread's own stack. */
};

namespace detail {

/** Has a `Type` if a pointer to `From` may stand for a pointer to `To`. */
template <class From, class To>
struct AddsConst {};
/** See above. */
template <class Element>
struct AddsConst<Element, const Element> {
  using Type = void; /**< Present. */
};

/** Whether a type is const. */
template <class Element>
inline constexpr bool is_const = false;
/** See above. */
template <class Element>
inline constexpr bool is_const<const Element> = true;

#ifdef __CUDA_ARCH__
/** Whether an address lies in a space. */
template <Space Where>
WEFT_DEVICE_FUNCTION bool lies_in([[maybe_unused]] const volatile void* address) {
  if constexpr (Where == Space::global) {
    return __isGlobal(const_cast<const void*>(address));
  } else if constexpr (Where == Space::shared) {
    return __isShared(const_cast<const void*>(address));
  } else if constexpr (Where == Space::constant) {
    return __isConstant(const_cast<const void*>(address));
  } else if constexpr (Where == Space::local) {
    return __isLocal(const_cast<const void*>(address));
  } else {
    return true;
  }
}
#endif

}  // namespace detail

/** A pointer into one kind of memory, so that every access is that memory's own instruction, even
 *  in a function that is not inlined. It holds an ordinary address and nothing else, and has the
 *  operators of a raw pointer: `*`, `->`, `[]`, arithmetic, comparisons and a test for null. */
template <class Element, Space Where = Space::global>
class Ptr {
  static_assert(Where != Space::constant || detail::is_const<Element>,
                "constant memory needs a const element type");

 public:
  using element_type = Element;         /**< What it points to. */
  static constexpr Space space = Where; /**< Where it points. */

  /** Leaves the address unset, as for a raw pointer; `Ptr{}` is null. */
  Ptr() = default;
  /** The caller vouches that `address` lies in this space. */
  WEFT_HOST_DEVICE constexpr explicit Ptr(Element* address) : address_(address) {}
  /** Adds const. */
  template <class Mutable, class = typename detail::AddsConst<Mutable, Element>::Type>
  WEFT_HOST_DEVICE constexpr Ptr(Ptr<Mutable, Where> other) : address_(other.address_) {}

  /** The raw pointer. */
  WEFT_HOST_DEVICE Element* get() const {
    Element* const address = address_;
#ifdef __CUDA_ARCH__
    // Not __builtin_assume, with which CUDA 13.0 fails on the address of a struct's byte member.
    if (!detail::lies_in<Where>(address)) {
      __builtin_unreachable();
    }
#endif
    return address;
  }

  /** The same address with another element type. It cannot drop const. */
  template <class Other>
  WEFT_HOST_DEVICE Ptr<Other, Where> as() const {
    return Ptr<Other, Where>(reinterpret_cast<Other*>(address_));
  }

  /** The same address as a generic pointer, or a generic one in the space that the caller knows
   *  it to lie in. */
  template <Space Target>
  WEFT_HOST_DEVICE Ptr<Element, Target> in_space() const {
    static_assert(Target == Where || Target == Space::generic || Where == Space::generic,
                  "no address lies in two spaces");
    return Ptr<Element, Target>(address_);
  }

  /** @cond */
  WEFT_HOST_DEVICE decltype(auto) operator*() const { return *get(); }
  WEFT_HOST_DEVICE Element* operator->() const { return get(); }
  template <class Integer>
  WEFT_HOST_DEVICE decltype(auto) operator[](Integer index) const {
    return get()[index];
  }

  template <class Integer>
  WEFT_HOST_DEVICE Ptr operator+(Integer count) const {
    return Ptr(address_ + count);
  }
  template <class Integer, class = decltype(Integer() % 2)>
  WEFT_HOST_DEVICE Ptr operator-(Integer count) const {
    return Ptr(address_ - count);
  }
  template <class Integer>
  WEFT_HOST_DEVICE Ptr& operator+=(Integer count) {
    return *this = *this + count;
  }
  template <class Integer>
  WEFT_HOST_DEVICE Ptr& operator-=(Integer count) {
    return *this = *this - count;
  }
  WEFT_HOST_DEVICE Ptr& operator++() { return *this += 1; }
  WEFT_HOST_DEVICE Ptr& operator--() { return *this -= 1; }
  WEFT_HOST_DEVICE Ptr operator++(int) { return Ptr(address_++); }
  WEFT_HOST_DEVICE Ptr operator--(int) { return Ptr(address_--); }

  WEFT_HOST_DEVICE explicit operator bool() const { return address_ != nullptr; }
  friend WEFT_HOST_DEVICE long long operator-(Ptr a, Ptr b) { return a.address_ - b.address_; }
  friend WEFT_HOST_DEVICE bool operator==(Ptr a, Ptr b) { return a.address_ == b.address_; }
  friend WEFT_HOST_DEVICE bool operator!=(Ptr a, Ptr b) { return a.address_ != b.address_; }
  friend WEFT_HOST_DEVICE bool operator<(Ptr a, Ptr b) { return a.address_ < b.address_; }
  friend WEFT_HOST_DEVICE bool operator<=(Ptr a, Ptr b) { return a.address_ <= b.address_; }
  friend WEFT_HOST_DEVICE bool operator>(Ptr a, Ptr b) { return a.address_ > b.address_; }
  friend WEFT_HOST_DEVICE bool operator>=(Ptr a, Ptr b) { return a.address_ >= b.address_; }
  /** @endcond */

 private:
  template <class, Space>
  friend class Ptr;

  Element* address_;
};

/** A pointer into any memory. */
template <class Element>
using GenericPtr = Ptr<Element, Space::generic>;
/** A pointer into an array. */
template <class Element>
using GlobalPtr = Ptr<Element, Space::global>;
/** A pointer into a block's shared memory. */
template <class Element>
using SharedPtr = Ptr<Element, Space::shared>;
/** A pointer into constant memory. */
template <class Element>
using ConstantPtr = Ptr<const Element, Space::constant>;
/** A pointer to a thread's own variables. */
template <class Element>
using LocalPtr = Ptr<Element, Space::local>;

}  // namespace weft
