#pragma once

#include <mutex>

#include "capi/fusion/tape.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl::fusion {

// Every tape, and the one lock that guards them. Whoever holds it takes no other, and frees no
// storage. A thread that has a turn at some memory never waits for a tape.
class Registry {
 public:
  // Holds the lock, and afterwards destroys the tapes that were removed meanwhile.
  class Lock {
   public:
    Lock() : lock_(Registry::instance().mutex_) {}

    void lock() { lock_.lock(); }
    void unlock() { lock_.unlock(); }
    // Holds storage until the lock is free.
    void keep_alive(const Storage& storage) {
      kept_.reserve(kept_.size() + 1);
      kept_.push_back(RefPtr(const_cast<Storage&>(storage)));
    }

   private:
    friend class Registry;
    SmallVector<RefPtr<Storage>, 2> kept_;
    Tapes removed_;
    std::unique_lock<std::mutex> lock_;
  };

  static Registry& instance() {
    static auto* const registry = new Registry;
    return *registry;
  }

  // Each list is in the order that its tapes came in.
  Tapes& active() { return active_; }
  Tapes& dormant() { return dormant_; }
  [[nodiscard]] int dormant_steps() const { return dormant_steps_; }

  // This thread's active tape of that kind, or null.
  Tape* find_own(const Stream& stream, bool is_captured);
  Tape& add(Stream& stream, bool is_captured);
  void make_dormant(Tape& tape) noexcept;
  void make_active(Tape& tape) noexcept;
  // Its steps are dropped.
  void remove(Lock& lock, Tape& tape) noexcept;
  // After a change to what a tape shares or keeps alive.
  void update_hints() noexcept;

  // While a tape runs, only its runner touches it, and need not hold the lock to read its steps.
  // Returns false if it had to wait instead: the tape may then be gone.
  bool begin_run(Lock& lock, Tape& tape);
  void end_run(Tape& tape) noexcept;
  // If the tape is running, waits for some run to end, and returns true.
  bool await(Lock& lock, const Tape& tape) {
    const bool is_running = tape.is_running;
    if (is_running) [[unlikely]] {
      await_runner(lock, tape);
    }
    return is_running;
  }

 private:
  Registry() = default;
  void await_runner(Lock& lock, const Tape& tape);
  void await_change(Lock& lock);
  static void hold_runs_for_fork();
  static void allow_runs();
  [[gnu::constructor]] static void install_fork_handlers();

  ForkSafeMutex mutex_;
  Tapes active_;
  Tapes dormant_;
  int dormant_steps_ = 0;
  int host_runs_ = 0;
  int forks_ = 0;
  int waiting_ = 0;
  // Not a condition variable, which a fork would leave with waiters that never wake.
  std::atomic<uint32_t> changes_{0};
};

}  // namespace weft::impl::fusion
