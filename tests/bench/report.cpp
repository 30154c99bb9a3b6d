#include "tests/bench/report.hpp"

#include <cstdio>

#include "tests/bench/machine.hpp"
#include "tests/bench/timing.hpp"

namespace weft::bench {
namespace {

// A row with no target is marked if it takes this many times its limit.
constexpr double k_cliff = 1.5;

int met = 0;
int missed = 0;

const char* judge(double value, double target) {
  ++(value <= target ? met : missed);
  return value <= target ? "met" : "MISSED";
}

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

void finish_line(const std::vector<Timing>& beside) {
  for (const Timing& other : beside) {
    std::printf(" | %s %s", other.name.c_str(), format_time(other.seconds).c_str());
  }
  std::printf("\n");
  std::fflush(stdout);
}

}  // namespace

void report_array(const std::string& name, const ArrayResult& result) {
  const double in_t = result.seconds / copy_seconds();
  std::printf("%-40s%9s %6.3f T", name.c_str(), format_time(result.seconds).c_str(), in_t);
  if (result.target > 0 && targets_apply()) {
    std::printf(" target %4.2f %-6s", result.target, judge(in_t, result.target));
  } else {
    const double ratio = in_t / result.limit;
    std::printf(" = %4.2f x limit%s", ratio, targets_apply() && ratio > k_cliff ? " CLIFF" : "");
  }
  std::printf(" scratch %.0f KiB", static_cast<double>(result.scratch) / 1024);
  finish_line(result.peers);
}

void report_cost(const std::string& name, double seconds, double target,
                 const std::vector<Timing>& beside) {
  std::printf("%-40s%9s target %s %s", name.c_str(), format_time(seconds).c_str(),
              format_time(target).c_str(), judge(seconds, target));
  finish_line(beside);
}

void report_totals() {
  if (met + missed > 0) {
    std::printf("targets: %d met, %d missed\n", met, missed);
  }
}

}  // namespace weft::bench
