#include "kernels/cpu/linalg/blas_gate.hpp"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace weft::impl::cpu {
namespace {

constexpr std::chrono::seconds k_longest_wait_for_opening{5};

struct Gate {
  std::mutex mutex;
  std::condition_variable changed;
  int callers = 0;
  int openers = 0;
  int closings = 0;  // by the handlers of forks in progress
};

// Never destroyed, so that it still works in exit handlers.
Gate& gate() {
  alignas(Gate) static std::byte storage[sizeof(Gate)];
  static Gate* const instance = new (storage) Gate;
  return *instance;
}

std::atomic<int (*)()> stop_blas_threads{nullptr};
std::atomic<int> fork_count{0};

void close_gate() {
  Gate& state = gate();
  std::unique_lock lock(state.mutex);
  ++state.closings;
  state.changed.wait_for(lock, k_longest_wait_for_opening, [&] { return state.openers == 0; });
  state.changed.wait(lock, [&] { return state.callers == 0; });
  if (const auto stop = stop_blas_threads.load()) {
    stop();
  }
  ++fork_count;
}

void open_gate() {
  Gate& state = gate();
  const std::scoped_lock lock(state.mutex);
  --state.closings;
  state.changed.notify_all();
}

// The threads that were waiting at the parent's do not exist in a child.
void replace_gate() {
  std::construct_at(&gate());
}

// The handlers that were added last are the first to run before a fork.
[[gnu::constructor]] void add_fork_handlers() {
  gate();
  pthread_atfork(close_gate, open_gate, replace_gate);
}

}  // namespace

BlasPass::BlasPass(int most_callers) : count_(&gate().callers) {
  Gate& state = gate();
  std::unique_lock lock(state.mutex);
  state.changed.wait(lock, [&] { return state.closings == 0 && state.callers < most_callers; });
  ++*count_;
}

BlasPass::BlasPass() : count_(&gate().openers) {
  Gate& state = gate();
  std::unique_lock lock(state.mutex);
  state.changed.wait(lock, [&] { return state.closings == 0; });
  ++*count_;
}

BlasPass::~BlasPass() {
  Gate& state = gate();
  const std::scoped_lock lock(state.mutex);
  --*count_;
  state.changed.notify_all();
}

void guard_forks_from_blas(int (*stop_threads)()) {
  stop_blas_threads = stop_threads;
  add_fork_handlers();
}

int blas_fork_count() {
  return fork_count;
}

}  // namespace weft::impl::cpu
