#include "tests/bench/report.hpp"

#include <cstdio>

namespace weft::bench {
namespace {

bool as_json = false;

std::string format_time(double seconds) {
  char text[32];
  if (seconds < 1e-6) {
    std::snprintf(text, sizeof text, "%.1f ns", seconds * 1e9);
  } else if (seconds < 1e-4) {
    std::snprintf(text, sizeof text, "%.2f us", seconds * 1e6);
  } else {
    std::snprintf(text, sizeof text, seconds < 1e-2 ? "%.3f ms" : "%.1f ms", seconds * 1e3);
  }
  return text;
}

std::string json_text(const std::string& text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      escaped += '\\';
    }
    escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return '"' + escaped + '"';
}

}  // namespace

void report_as_json() {
  as_json = true;
}

void report_cost(const std::string& name, double seconds, double target,
                 const std::vector<Timing>& beside) {
  if (as_json) {
    std::printf(R"({"name": %s, "seconds": %g, "target_seconds": %g, "beside": {)",
                json_text(name).c_str(), seconds, target);
    const char* separator = "";
    for (const Timing& other : beside) {
      std::printf("%s%s: %g", separator, json_text(other.name).c_str(), other.seconds);
      separator = ", ";
    }
    std::puts("}}");
  } else {
    std::printf("%-40s%9s target %s %s", name.c_str(), format_time(seconds).c_str(),
                format_time(target).c_str(), seconds <= target ? "met" : "MISSED");
    for (const Timing& other : beside) {
      std::printf(" | %s %s", other.name.c_str(), format_time(other.seconds).c_str());
    }
    std::puts("");
  }
  std::fflush(stdout);
}

void report_failure(const std::string& name, const std::string& reason) {
  if (as_json) {
    std::printf("{\"name\": %s, \"failure\": %s}\n", json_text(name).c_str(),
                json_text(reason).c_str());
  } else {
    std::printf("%-40s FAILED: %s\n", name.c_str(), reason.c_str());
  }
}

}  // namespace weft::bench
