#include "kernels/cpu/engine/parallel.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_scheduler_observer.h>
#include <pthread.h>

#include <algorithm>
#include <cstdlib>
#include <future>
#include <optional>
#include <utility>
#include <vector>

#include "kernels/support/cores.hpp"
#include "kernels/support/error.hpp"
#include "kernels/support/process.hpp"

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

// oneTBB takes the cores of the main thread for those of the process. Where that thread is pinned
// to fewer than were asked for, this has the workers made all the same, and spreads them out.
class WiderWorkers final : tbb::task_scheduler_observer {
 public:
  explicit WiderWorkers(tbb::task_arena& arena) : task_scheduler_observer(arena) { observe(); }

 private:
  // The host's own arenas have the same workers.
  static inline thread_local CoreSet usual_cores;

  void on_scheduler_entry(bool is_worker) override {
    if (is_worker) {
      usual_cores = CoreSet::of_thread(0);
      cores_.bind_this_thread();
    }
  }

  void on_scheduler_exit(bool is_worker) override {
    if (is_worker) {
      usual_cores.bind_this_thread();
    }
  }

  CoreSet cores_ = CoreSet::of_process();
  tbb::global_control most_threads_{tbb::global_control::max_allowed_parallelism,
                                    static_cast<size_t>(thread_count())};
};

struct Workers {
  Workers() {
    if (thread_count() > tbb::info::default_concurrency()) {
      wider.emplace(arena);
    }
  }

  tbb::task_arena arena{thread_count()};
  std::optional<WiderWorkers> wider;
};

thread_local bool has_joined_workers = false;

// In a child's exit(), oneTBB detaches the thread that forked, under locks that a worker may have
// held at the fork. So the thread is detached before. The arena keeps this from ending the workers.
void leave_workers_for_fork() {
  if (std::exchange(has_joined_workers, false)) {
    ignoring_errors([] {
      tbb::task_scheduler_handle scheduler(tbb::attach{});
      tbb::finalize(scheduler, std::nothrow);
    });
  }
}

[[gnu::constructor]] void install_fork_handler() {
  pthread_atfork(leave_workers_for_fork, nullptr, nullptr);
}

void spread(int64_t count, int64_t grain, const Body& body) {
  static auto* const workers = new Workers;
  // A thread that the host has attached is the host's to look after.
  has_joined_workers |=
      tbb::this_task_arena::current_thread_index() == tbb::task_arena::not_initialized;
  using Range = tbb::blocked_range<int64_t>;
  workers->arena.execute([&] {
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
    return wanted > 0 ? static_cast<int>(std::min<long>(wanted, online_cores())) : usable_cores();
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
