#pragma once

namespace weft::impl {

// Finding a thread-local takes a call in a shared library, which GCC repeats at each use of even a
// reference to it, unless it cannot see what the reference is to.
template <class T>
T& found_once(T& variable) {
  T* address = &variable;
  asm("" : "+r"(address));
  return *address;
}

}  // namespace weft::impl
