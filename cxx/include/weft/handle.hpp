/** @file
 *  The ownership rules that every class shares.
 */
#pragma once

#include <utility>
#include <weft/error.hpp>

namespace weft {

/** One counted pointer to a C object: a copy retains it and a move steals it.
 *
 *  A default-constructed or moved-from handle is empty. Its getters give 0 or an empty value, and
 *  its other calls throw Error. */
template <class Derived, class Object, void (*Retain)(const Object*),
          void (*Release)(const Object*)>
class Handle {
 public:
  /** Takes over a reference that the caller owns, such as one from a C out-parameter. */
  [[nodiscard]] static Derived adopt(const Object* object) noexcept {
    Derived result;
    static_cast<Handle&>(result).object_ = object;
    return result;
  }

  /** Adds a reference to an object that the caller has borrowed, such as one from a C getter. */
  [[nodiscard]] static Derived retain(const Object* object) noexcept {
    Retain(object);
    return adopt(object);
  }

  /** Calls a C function whose last parameter is an out-handle, and adopts the result:
   *  `Array::from_call(WeftArray_Copy, x.get())`. */
  template <class Function, class... Arguments>
  [[nodiscard]] static Derived from_call(Function function, Arguments... arguments) {
    Object* out = nullptr;
    check(function(arguments..., &out));
    return adopt(out);
  }

  /** The C handle, borrowed; NULL if this is empty. */
  [[nodiscard]] const Object* get() const noexcept { return object_; }

  /** Hands the reference to the caller, who must release it, and leaves this empty. */
  [[nodiscard]] const Object* release() noexcept { return std::exchange(object_, nullptr); }

  /** Drops the reference and leaves this empty. */
  void reset() noexcept {
    if (object_ != nullptr) {
      Release(release());
    }
  }

  /** Whether this holds an object. There is no conversion to `bool`, so that `if (a == b)` on
   *  arrays does not compile. */
  [[nodiscard]] bool has_value() const noexcept { return object_ != nullptr; }

  // Public, since a derived class with no constructor is an aggregate, whose `{}` calls these.
  /** @cond */
  // NOLINTBEGIN(bugprone-crtp-constructor-accessibility)
  Handle() noexcept = default;
  Handle(const Handle& other) noexcept : object_(other.object_) { Retain(object_); }
  Handle(Handle&& other) noexcept : object_(other.release()) {}
  // NOLINTEND(bugprone-crtp-constructor-accessibility)
  ~Handle() { reset(); }

  Handle& operator=(const Handle& other) noexcept {
    if (this != &other) {
      *this = Handle(other);
    }
    return *this;
  }

  Handle& operator=(Handle&& other) noexcept {
    Handle stolen(std::move(other));
    std::swap(object_, stolen.object_);
    return *this;
  }
  /** @endcond */

 private:
  const Object* object_ = nullptr;
};

}  // namespace weft
