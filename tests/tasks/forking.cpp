// What a forked child inherits of the CPU's workers.

#include <oneapi/tbb/task_arena.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>

#include "kernels/cpu/engine/parallel.hpp"
#include "tests/support/catch.hpp"

namespace weft::impl::cpu {
namespace {

// Or its exit() would take oneTBB's locks, and hang in about one fork of 5,000 on a busy machine.
TEST_CASE("a forked child's thread is not attached to oneTBB", "[process][cpu]") {
  for (int round = 0; round < 3; ++round) {
    std::atomic<int64_t> done = 0;
    run_on_threads(1000, 1, [&](int64_t first, int64_t last) { done += last - first; });
    CHECK(done == 1000);
    const pid_t child = fork();
    if (child == 0) {
      const int index = tbb::this_task_arena::current_thread_index();
      _exit(index == tbb::task_arena::not_initialized ? 0 : 1);
    }
    int status = 1;
    REQUIRE(waitpid(child, &status, 0) == child);
    CHECK(status == 0);
  }
}

}  // namespace
}  // namespace weft::impl::cpu
