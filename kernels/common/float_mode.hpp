#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace weft::impl {

// Until the end of the scope, this thread rounds to nearest, keeps subnormals and traps nothing.
// A library built with -ffast-math, or a Fortran program, may have set it otherwise.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    if (is_changed()) {
      write(k_standard);
    }
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() {
    if (is_changed()) {
      write(callers_);
    }
  }

 private:
#ifdef __x86_64__
  static constexpr uint64_t k_standard = 0x1f80;
  static constexpr uint64_t k_status_bits = 0x3f;
  static uint64_t read() { return _mm_getcsr(); }
  static void write(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
  static constexpr uint64_t k_standard = 0;
  static constexpr uint64_t k_status_bits = 0;
  static uint64_t read() {
    uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  static constexpr uint64_t k_standard = 0;
  static constexpr uint64_t k_status_bits = 0;
  static uint64_t read() { return k_standard; }
  static void write(uint64_t /*mode*/) {}
#endif

  [[nodiscard]] bool is_changed() const { return (callers_ & ~k_status_bits) != k_standard; }

  uint64_t callers_ = read();
};

}  // namespace weft::impl
