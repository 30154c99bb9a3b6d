#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>

#include <cfenv>
#endif

namespace weft::impl {

// A thread's floating-point mode and status flags. Unlike fenv_t, it is quick to read.
class FloatState {
 public:
  // Rounds to nearest, keeps subnormals and traps nothing. No flag is raised.
  FloatState() = default;

  static FloatState current();

  [[nodiscard]] bool has_standard_mode() const;

  // Makes it this thread's.
  void install() const;

 private:
#ifdef __x86_64__
  static constexpr uint32_t k_flags = 0x3f;

  void read_x87() {
    uint16_t control = 0;
    uint16_t status = 0;
    asm volatile("fnstcw %0; fnstsw %1" : "=m"(control), "=m"(status));
    x87_mode_ = control;
    x87_flags_ = status & k_flags;
  }

  uint32_t sse_ = 0x1f80;
  uint32_t x87_mode_ = 0x37f;  // the C library rounds by this one when it prints and parses
  uint32_t x87_flags_ = 0;
#elif defined(__aarch64__)
  uint64_t mode_ = 0;
  uint64_t flags_ = 0;
#endif
};

#ifdef __x86_64__

inline FloatState FloatState::current() {
  FloatState state;
  state.sse_ = _mm_getcsr();
  state.read_x87();
  return state;
}

inline bool FloatState::has_standard_mode() const {
  return (sse_ & ~k_flags) == FloatState().sse_ && x87_mode_ == FloatState().x87_mode_;
}

inline void FloatState::install() const {
  FloatState now;
  now.read_x87();
  if (now.x87_mode_ != x87_mode_ || now.x87_flags_ != x87_flags_) [[unlikely]] {
    std::fenv_t environment;
    std::fegetenv(&environment);
    environment.__control_word = x87_mode_;
    environment.__status_word = x87_flags_;
    std::fesetenv(&environment);
  }
  _mm_setcsr(sse_);  // quicker than asking whether it differs
}

#elif defined(__aarch64__)

inline FloatState FloatState::current() {
  FloatState state;
  asm volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(state.mode_), "=r"(state.flags_));
  return state;
}

inline bool FloatState::has_standard_mode() const {
  return mode_ == 0;
}

inline void FloatState::install() const {
  const FloatState now = current();
  if (now.mode_ != mode_) {
    asm volatile("msr fpcr, %0" : : "r"(mode_) : "memory");
  }
  if (now.flags_ != flags_) {
    asm volatile("msr fpsr, %0" : : "r"(flags_) : "memory");
  }
}

#else

inline FloatState FloatState::current() {
  return {};
}

inline bool FloatState::has_standard_mode() const {
  return true;
}

inline void FloatState::install() const {}

#endif

// Until the end of the scope, this thread has the standard mode. It then gets back its mode and
// flags. A library built with -ffast-math, or a Fortran program, may have set another mode.
class StandardFloatMode {
 public:
  StandardFloatMode() {
    if (!before_.has_standard_mode()) [[unlikely]] {
      FloatState().install();
    }
  }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode() { before_.install(); }

  // Runs `action` in the state from before the scope, which keeps what `action` does to it.
  template <class Action>
  void suspend_for(const Action& action) {
    before_.install();
    action();
    before_ = FloatState::current();
    FloatState().install();
  }

 private:
  FloatState before_ = FloatState::current();
};

}  // namespace weft::impl
