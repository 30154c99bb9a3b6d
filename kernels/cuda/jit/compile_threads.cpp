#include "kernels/cuda/jit/compile_threads.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <tuple>
#include <utility>

#include "kernels/cuda/jit/tuning.hpp"
#include "kernels/support/cores.hpp"
#include "kernels/support/error.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl::cuda {
namespace {

using namespace jit_tuning;

// NVRTC checks in about 60 times a compile, and an exit handler takes 32 bytes for ever.
constexpr uint64_t k_early_check_ins = 4096;

thread_local bool is_compile_thread = false;

class CompileThreads {
 public:
  void add_job(void (*run_job)() noexcept) {
    int cores = 1;
    ignoring_errors([&] { cores = usable_cores(); });
    const std::scoped_lock lock(mutex_);
    run_job_ = run_job;
    cores_ = cores;
    jobs_ = std::min(jobs_ + 1, k_most_queued_jobs);
    start_threads();
  }

  void retry() {
    const std::scoped_lock lock(mutex_);
    start_threads();
  }

  void count_lent_cores(int change) {
    const std::scoped_lock lock(mutex_);
    lent_cores_ += change;
    start_threads();
  }

  // Returns once no thread is left. It keeps no lock, since other fork handlers wait for callers.
  void pause() {
    std::unique_lock<std::mutex> lock(mutex_);
    ++pauses_;
    if (!is_compile_thread) {
      none_left_.wait(lock, [&] { return threads_ == 0; });
      join_ended();
    }
  }

  void resume() {
    const std::scoped_lock lock(mutex_);
    --pauses_;
    start_threads();
  }

  // The jobs were for GPUs that a child cannot use.
  void resume_in_child() {
    jobs_ = 0;
    pauses_ = 0;
  }

  void stop() {
    is_stopped_ = true;
    pause();
  }

  [[nodiscard]] bool is_stopped() const { return is_stopped_; }

 private:
  // One core is left to the callers, unless one of them is waiting.
  [[nodiscard]] int most_threads() const {
    if (pauses_ > 0 || is_stopped_) {
      return 0;
    }
    return std::clamp(cores_ - (lent_cores_ > 0 ? 0 : 1), 1, k_most_compile_threads);
  }

  void start_threads() {
    while (threads_ < std::min(most_threads(), running_jobs_ + jobs_) && start_thread()) {
      ++threads_;
    }
  }

  bool start_thread() {
    // A thread is born with its maker's mask.
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    pthread_t thread{};
    const auto body = [](void* self) -> void* {
      static_cast<CompileThreads*>(self)->work();
      return nullptr;
    };
    const bool is_started = pthread_create(&thread, nullptr, body, this) == 0;
    pthread_sigmask(SIG_SETMASK, &callers, nullptr);
    return is_started;
  }

  // The caller may be pinned to one core, or have a real-time priority.
  static void make_way_for_callers(bool has_one_core) {
    CoreSet::of_thread(getpid()).bind_this_thread();
    const sched_param no_priority{};
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &no_priority);
    if (has_one_core) {
      std::ignore = nice(k_niceness_on_one_core);  // Linux keeps it for each thread
    }
  }

  void work() {
    is_compile_thread = true;
    pthread_setname_np(pthread_self(), "weft-compile");
    make_way_for_callers(cores_ == 1);
    std::unique_lock<std::mutex> lock(mutex_);
    while (jobs_ > 0 && threads_ <= most_threads()) {
      --jobs_;
      ++running_jobs_;
      const auto run_job = run_job_;
      lock.unlock();
      run_job();
      lock.lock();
      --running_jobs_;
    }
    join_ended();
    ended_ = pthread_self();
    if (--threads_ == 0) {
      none_left_.notify_all();
    }
  }

  // A thread still runs NVRTC's code as it ends, to destroy its thread-locals.
  void join_ended() {
    if (const std::optional<pthread_t> thread = std::exchange(ended_, std::nullopt)) {
      pthread_join(*thread, nullptr);
    }
  }

  ForkSafeMutex mutex_;
  std::condition_variable none_left_;
  void (*run_job_)() noexcept = nullptr;
  std::atomic<int> cores_{1};
  int lent_cores_ = 0;
  int jobs_ = 0;  // not yet begun, some of which callers may have taken over
  int running_jobs_ = 0;
  int threads_ = 0;
  std::optional<pthread_t> ended_;  // the last to end, which has joined the one before it
  int pauses_ = 0;
  std::atomic<bool> is_stopped_{false};
};

CompileThreads& threads() {
  static auto* const instance = new CompileThreads;
  return *instance;
}

// exit() destroys its thread's thread-locals before any of NVRTC's globals.
void stop_when_main_thread_exits() {
  struct Stopper {
    ~Stopper() { threads().stop(); }
  };
  if (gettid() == getpid()) {
    static thread_local const Stopper stopper;
  }
}

// For exit() on any other thread there are only handlers, which run newest first. NVRTC adds a
// destructor when a compile first needs some static, so this handler keeps being added again.
void renew_exit_handler() {
  static std::atomic<uint64_t> check_ins{0};
  if (const uint64_t count = ++check_ins;
      count <= k_early_check_ins || std::has_single_bit(count)) {
    std::ignore = std::atexit([] { threads().stop(); });
  }
}

// It comes after the handler that takes every ForkSafeMutex is added, and so runs before it.
[[gnu::constructor]] void install_handlers() {
  threads();
  pthread_atfork([] { threads().pause(); }, [] { threads().resume(); },
                 [] { threads().resume_in_child(); });
  stop_when_main_thread_exits();
}

}  // namespace

void add_background_job(void (*run_job)() noexcept) noexcept {
  if (!process_is_exiting()) {
    stop_when_main_thread_exits();
    renew_exit_handler();
    threads().add_job(run_job);
  }
}

void start_compile_threads() noexcept {
  threads().retry();
}

bool background_job_must_stop() noexcept {
  if (threads().is_stopped()) {
    return true;
  }
  renew_exit_handler();
  return false;
}

LentCore::LentCore() {
  threads().count_lent_cores(1);
}

LentCore::~LentCore() {
  threads().count_lent_cores(-1);
}

}  // namespace weft::impl::cuda
