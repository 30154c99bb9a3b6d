#include "capi/fusion/registry.hpp"

#include <pthread.h>

#include <algorithm>

namespace weft::impl::fusion {

Tape* Registry::find_own(const Stream& stream, bool is_captured) {
  const uint64_t thread = thread_serial();
  const auto found = std::find_if(active_.rbegin(), active_.rend(), [&](const Tape& tape) {
    return tape.stream.get() == &stream && tape.thread == thread && tape.is_captured == is_captured;
  });
  return found != active_.rend() ? &*found : nullptr;
}

Tape& Registry::add(Stream& stream, bool is_captured) {
  Tape& tape = active_.emplace_back(stream, is_captured);
  tape.place = std::prev(active_.end());
  return tape;
}

void Registry::make_dormant(Tape& tape) noexcept {
  dormant_.splice(dormant_.end(), active_, tape.place);
  dormant_steps_ += tape.step_count();
  tape.is_dormant = true;
}

void Registry::make_active(Tape& tape) noexcept {
  if (std::exchange(tape.is_dormant, false)) {
    active_.splice(active_.end(), dormant_, tape.place);
    dormant_steps_ -= tape.step_count();
  }
}

void Registry::remove(Lock& lock, Tape& tape) noexcept {
  make_active(tape);
  const bool had_hints = !tape.shared.empty() || tape.has_new_release;
  tape.clear();
  lock.removed_.splice(lock.removed_.end(), active_, tape.place);
  if (had_hints) {
    update_hints();
  }
}

void Registry::update_hints() noexcept {
  // Nothing that reads shared memory stays pending, so no dormant tape has any.
  is_shared_memory_pending =
      std::ranges::any_of(active_, [](const Tape& tape) { return !tape.shared.empty(); });
  may_hold_released_memory =
      std::ranges::any_of(active_, &Tape::has_new_release) ||
      (may_hold_released_memory && std::ranges::any_of(dormant_, &Tape::has_new_release));
}

bool Registry::begin_run(Lock& lock, Tape& tape) {
  const bool is_host = tape.stream->device().is_host();
  if (await(lock, tape)) {
    return false;
  }
  if (is_host && forks_ > 0) {
    await_change(lock);
    return false;
  }
  tape.is_running = true;
  host_runs_ += is_host ? 1 : 0;
  return true;
}

void Registry::end_run(Tape& tape) noexcept {
  tape.is_running = false;
  host_runs_ -= tape.stream->device().is_host() ? 1 : 0;
  if (waiting_ > 0) {
    ++changes_;
    changes_.notify_all();
  }
}

void Registry::await_runner(Lock& lock, const Tape& tape) {
  if (const Device& device = tape.stream->device(); device.is_inherited()) {
    device.backend().check_usable();  // throws, since its runner is not in this process
  }
  await_change(lock);
}

void Registry::await_change(Lock& lock) {
  const uint32_t seen = changes_;
  ++waiting_;
  lock.unlock();
  changes_.wait(seen);
  lock.lock();
  --waiting_;
}

// A child would get the results of calls that had returned, half computed.
void Registry::hold_runs_for_fork() {
  Registry& registry = instance();
  Lock lock;
  ++registry.forks_;
  while (registry.host_runs_ > 0) {
    registry.await_change(lock);
  }
}

void Registry::allow_runs() {
  Registry& registry = instance();
  const Lock lock;
  --registry.forks_;
  ++registry.changes_;
  registry.changes_.notify_all();
}

// It is added after the handler that takes every ForkSafeMutex, and so runs before it.
void Registry::install_fork_handlers() {
  instance();
  pthread_atfork(hold_runs_for_fork, allow_runs, [] {
    instance().forks_ = 0;
    instance().waiting_ = 0;
  });
}

}  // namespace weft::impl::fusion
