#include "kernels/support/log.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>

namespace weft::impl {
namespace {

// In the order of LogTopic.
constexpr auto k_topic_names =
    std::to_array<std::string_view>({"compile", "cache", "wait", "fusion"});

// One write, so that the lines of threads and ranks do not mix.
void print_line(std::string_view text) {
  static_cast<void>(std::fputs(text_of("weft: ", text, "\n").c_str(), stderr));
}

unsigned topics_named(std::string_view word) {
  if (word == "all") {
    return (1U << k_topic_names.size()) - 1;
  }
  const auto* found = std::ranges::find(k_topic_names, word);
  if (found != k_topic_names.end()) {
    return 1U << static_cast<unsigned>(found - k_topic_names.begin());
  }
  if (!word.empty()) {
    print_line(text_of(
        "WEFT_LOG has ", quoted_text(word),
        ", which is ignored; it takes compile, cache, wait, fusion or all, between commas"));
  }
  return 0;
}

unsigned read_topics() noexcept {
  const char* value = std::getenv("WEFT_LOG");
  unsigned topics = 0;
  for (std::string_view rest = value != nullptr ? value : ""; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(','));
    ignoring_errors([&] { topics |= topics_named(word); });
    rest.remove_prefix(std::min(word.size() + 1, rest.size()));
  }
  return topics;
}

}  // namespace

const unsigned logged_topics = read_topics();

const char*& logged_function() {
  static thread_local const char* function = nullptr;
  return function;
}

void write_log_line(LogTopic topic, std::string_view text) {
  // Releases are the only calls that can wait and are not traced.
  const char* function = logged_function() != nullptr ? logged_function() : "a release";
  print_line(text_of(k_topic_names[static_cast<size_t>(topic)], ": ", function, ": ", text));
}

void append_text(std::string& text, const LogTimer& timer) {
  using std::chrono::microseconds;
  const auto elapsed = duration_cast<microseconds>(LogTimer::Clock::now() - timer.start_);
  text += text_of(elapsed.count(), " us");
}

}  // namespace weft::impl
