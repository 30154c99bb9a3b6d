// The lines that WEFT_LOG asks for, on standard error.
#pragma once

#include <chrono>
#include <cstdint>

#include "kernels/support/error.hpp"

namespace weft::impl {

enum class LogTopic : uint8_t { compile, cache, wait, fusion };

// A bit for each topic that is on. It is set while the library loads.
extern const unsigned logged_topics;

inline bool is_logged(LogTopic topic) {
  return ((logged_topics >> static_cast<unsigned>(topic)) & 1U) != 0;
}

// The public function that this thread is in, or null. It is kept only while calls are traced.
const char*& logged_function();

void write_log_line(LogTopic topic, std::string_view text);

// The parts become text only if the topic is on.
template <class... Parts>
void write_log(LogTopic topic, const Parts&... parts) noexcept {
  if (is_logged(topic)) [[unlikely]] {
    ignoring_errors([&] { write_log_line(topic, text_of(parts...)); });
  }
}

// As a part of a line, the time since it was made. It reads the clock only if the topic is on.
class LogTimer {
 public:
  explicit LogTimer(LogTopic topic)
      : start_(is_logged(topic) ? Clock::now() : Clock::time_point()) {}

  friend void append_text(std::string& text, const LogTimer& timer);

 private:
  using Clock = std::chrono::steady_clock;

  Clock::time_point start_;
};

// Logs its lifetime as a wait of the host for a GPU.
class WaitTimer {
 public:
  WaitTimer() = default;
  WaitTimer(const WaitTimer&) = delete;
  WaitTimer& operator=(const WaitTimer&) = delete;
  ~WaitTimer() { write_log(LogTopic::wait, timer_); }

 private:
  LogTimer timer_{LogTopic::wait};
};

}  // namespace weft::impl
