#include "kernels/cpu/parallel.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <vector>

#include "kernels/common/process.hpp"
#include "kernels/cpu/machine.hpp"

namespace weft::impl::cpu {
namespace {

using Body = std::function<void(int64_t, int64_t)>;

#ifdef __SANITIZE_THREAD__

// ThreadSanitizer cannot see oneTBB's synchronisation.
void spread(int64_t count, int64_t /*grain*/, const Body& body) {
  const int64_t share = (count / thread_count()) + 1;
  std::vector<std::future<void>> parts;
  for (int64_t first = 0; first < count; first += share) {
    parts.push_back(std::async(std::launch::async, body, first, std::min(first + share, count)));
  }
  for (std::future<void>& part : parts) {
    part.get();
  }
}

#else

void spread(int64_t count, int64_t grain, const Body& body) {
  static auto* const arena = new tbb::task_arena(thread_count());
  using Range = tbb::blocked_range<int64_t>;
  arena->execute([&] {
    tbb::parallel_for(Range(0, count, std::max<int64_t>(grain, 1)),
                      [&](const Range& range) { body(range.begin(), range.end()); });
  });
}

#endif

}  // namespace

int thread_count() {
  static const int count = [] {
    const char* setting = std::getenv("WEFT_NUM_THREADS");
    const long wanted = setting != nullptr ? std::strtol(setting, nullptr, 10) : 0;
    return wanted > 0 ? static_cast<int>(std::min<long>(wanted, usable_cores())) : usable_cores();
  }();
  return count;
}

void run_on_threads(int64_t count, int64_t grain, const Body& body) {
  // oneTBB's workers do not exist in a forked child, and may be gone during exit.
  if (thread_count() == 1 || fork_generation() > 0 || process_is_exiting()) {
    body(0, count);
  } else {
    spread(count, grain, body);
  }
}

}  // namespace weft::impl::cpu
