// The two clocks. Weft and its floors are both timed by these functions.
#pragma once

#include <chrono>
#include <functional>
#include <utility>
#include <vector>

#include "tests/bench/machine.hpp"

namespace weft::bench {

double median(std::vector<double> values);

// Seconds that one call keeps the device busy: events on `queue` around several calls back to
// back, and the median of several such runs.
double device_seconds(const std::function<void()>& call, const WeftStream* queue = stream());

inline double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// Seconds of one call by the wall clock: the median of `repeats` runs, each of `calls` calls and
// then a wait for stream(). Warm up first. A call must flush while it holds its result, or else
// that is never computed.
template <class Call>
double wall_seconds(int repeats, int calls, const Call& call) {
  std::vector<double> samples;
  check(WeftStream_Synchronize(stream()));
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    for (int index = 0; index < calls; ++index) {
      call();
    }
    check(WeftStream_Synchronize(stream()));
    samples.push_back(seconds_since(start) / calls);
  }
  return median(samples);
}

// The median wall_seconds() of each of two calls. Taking turns exposes both to the same drift in
// the host's speed.
template <class First, class Second>
std::pair<double, double> seconds_in_turns(const First& first, const Second& second) {
  constexpr int k_turns = 15;
  constexpr int k_calls_per_turn = 1000;
  std::vector<double> firsts;
  std::vector<double> seconds;
  for (int turn = 0; turn < k_turns; ++turn) {
    firsts.push_back(wall_seconds(1, k_calls_per_turn, first));
    seconds.push_back(wall_seconds(1, k_calls_per_turn, second));
  }
  return {median(firsts), median(seconds)};
}

}  // namespace weft::bench
