#include "kernels/support/process.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

namespace weft::impl {
namespace {

std::atomic<bool> exiting{false};
std::atomic<int> generation{0};
std::mutex registry_mutex;
ForkSafeMutex* first_mutex = nullptr;

// exit() destroys its thread's thread-locals before it runs any handler or static destructor.
struct MainThreadSentinel {
  MainThreadSentinel() = default;
  MainThreadSentinel(const MainThreadSentinel&) = delete;
  MainThreadSentinel& operator=(const MainThreadSentinel&) = delete;
  ~MainThreadSentinel() { exiting = true; }
};

}  // namespace

struct ForkHandlers {
  static void lock_all() {
    registry_mutex.lock();
    for (ForkSafeMutex* mutex = first_mutex; mutex != nullptr; mutex = mutex->next_) {
      mutex->lock();
    }
  }

  static void unlock_all() {
    for (ForkSafeMutex* mutex = first_mutex; mutex != nullptr; mutex = mutex->next_) {
      mutex->unlock();
    }
    registry_mutex.unlock();
  }

  static void start_child() {
    ++generation;
    unlock_all();
  }
};

namespace {

// Before all other handlers are added, so that those may still take such a mutex.
[[gnu::constructor(1000)]] void install_handlers() {
  pthread_atfork(ForkHandlers::lock_all, ForkHandlers::unlock_all, ForkHandlers::start_child);
  watch_for_exit();
}

}  // namespace

bool process_is_exiting() {
  return exiting.load(std::memory_order_relaxed);
}

void watch_for_exit() {
  if (gettid() == getpid()) {
    static thread_local const MainThreadSentinel sentinel;
  }
  static_cast<void>(std::atexit([] { exiting = true; }));
}

int fork_generation() {
  return generation.load(std::memory_order_relaxed);
}

uint64_t thread_serial() {
  static std::atomic<uint64_t> threads_seen{0};
  static thread_local const uint64_t serial = ++threads_seen;
  return serial;
}

ForkSafeMutex::ForkSafeMutex() {
  const std::scoped_lock guard(registry_mutex);
  next_ = first_mutex;
  first_mutex = this;
}

}  // namespace weft::impl
