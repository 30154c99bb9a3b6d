// The two clocks. Weft and its floors are both timed by these functions.
#pragma once

#include <chrono>
#include <functional>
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
// then a wait for stream(). Warm up first.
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

}  // namespace weft::bench
