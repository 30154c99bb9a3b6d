#include "tests/bench/timing.hpp"

#include <algorithm>

namespace weft::bench {
namespace {

double time_calls(const std::function<void()>& call, int calls, const WeftStream* queue) {
  // An untimed call keeps a GPU busy while the first timed one is being queued.
  if (on_gpu()) {
    call();
  }
  const auto start = make_handle(WeftEvent_Release, WeftEvent_Record, queue);
  for (int index = 0; index < calls; ++index) {
    call();
  }
  const auto end = make_handle(WeftEvent_Release, WeftEvent_Record, queue);
  double seconds = 0;
  check(WeftEvent_GetElapsed(start.get(), end.get(), &seconds));
  return seconds / calls;
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

double device_seconds(const std::function<void()>& call, const WeftStream* queue) {
  // Slow calls get fewer runs, so that one cliff does not hold up the whole benchmark.
  const double estimate = time_calls(call, 1, queue);
  const int calls = static_cast<int>(std::clamp(6e-3 / estimate, 1.0, 16.0));
  std::vector<double> samples(estimate > 30e-3 ? 3 : 7);
  std::ranges::generate(samples, [&] { return time_calls(call, calls, queue); });
  return median(samples);
}

}  // namespace weft::bench
