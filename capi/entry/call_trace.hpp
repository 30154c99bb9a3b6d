// Showing the public calls to a profiler and to WEFT_LOG.
#pragma once

#include <atomic>

namespace weft::impl {

// Spans one call. If nothing is watching, each member only tests a flag.
class CallTrace {
 public:
  explicit CallTrace(const char* function) noexcept {
    if (may_be_watched.load(std::memory_order_relaxed)) [[unlikely]] {
      begin(function);
    }
  }
  CallTrace(const CallTrace&) = delete;
  CallTrace& operator=(const CallTrace&) = delete;
  ~CallTrace() {
    if (has_begun_) [[unlikely]] {
      end();
    }
  }

  // Gives the rest of this thread's call an inner range, such as "add".
  static void name_operation(const char* name) noexcept {
    if (may_be_watched.load(std::memory_order_relaxed)) [[unlikely]] {
      begin_operation(name);
    }
  }

 private:
  void begin(const char* function) noexcept;
  static void end() noexcept;
  static void begin_operation(const char* name) noexcept;

  // True until the first call finds that nothing is.
  static inline std::atomic<bool> may_be_watched{true};

  bool has_begun_ = false;
};

}  // namespace weft::impl
