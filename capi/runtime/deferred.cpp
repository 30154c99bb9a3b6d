#include "capi/runtime/deferred.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <list>
#include <thread>

#include "kernels/support/process.hpp"

namespace weft::impl {
namespace {

// A marker that fails is of a lost device, which will touch nothing again.
bool are_reached(const Markers& markers) {
  bool reached = true;
  ignoring_errors([&] {
    reached = std::ranges::all_of(
        markers, [](const auto& marker) { return marker == nullptr || marker->reached(); });
  });
  return reached;
}

void wait_for(const Markers& markers) {
  for (const auto& marker : markers) {
    if (marker != nullptr) {
      ignoring_errors([&] { marker->wait(); });
    }
  }
}

struct Entry {
  const Device* owner;
  Markers markers;
  std::function<void()> callback;
  uint64_t batch = 0;  // which taking of entries took it
  int generation = fork_generation();
};

using Entries = std::list<Entry>;

struct Backlog {
  ForkSafeMutex mutex;
  Entries ready;    // no work was left when they came
  Entries waiting;  // oldest first
  Entries taken;    // by threads that are now running them
  uint64_t batches = 0;
};

thread_local int callback_depth = 0;
thread_local uint64_t deferred_count = 0;  // by this thread

Backlog& backlog() {
  static auto* const instance = new Backlog;
  return *instance;
}

// Runs the entries that were ready, and those that `take` moves out of the waiting ones. Returns
// the number of the batch.
template <class Take>
uint64_t run_batch(const Take& take) {
  Backlog& all = backlog();
  std::unique_lock lock(all.mutex);
  Entries batch;
  take(all.waiting, batch);
  batch.splice(batch.end(), all.ready);
  is_any_deferred = !all.waiting.empty();
  const uint64_t number = ++all.batches;
  for (Entry& entry : batch) {
    entry.batch = number;
    entry.generation = fork_generation();
  }

  auto next = batch.begin();
  size_t left = batch.size();
  all.taken.splice(all.taken.end(), batch);
  for (; left > 0; --left) {
    const auto entry = next++;
    lock.unlock();
    if (!entry->owner->is_inherited()) {
      wait_for(entry->markers);
      ++callback_depth;
      entry->callback();
      --callback_depth;
    }
    lock.lock();
    batch.splice(batch.end(), all.taken, entry);
  }
  lock.unlock();
  return number;
}

bool is_running_elsewhere(const Device& owner, uint64_t before_batch) {
  Backlog& all = backlog();
  const std::scoped_lock lock(all.mutex);
  return std::ranges::any_of(all.taken, [&](const Entry& entry) {
    return entry.owner == &owner && entry.batch < before_batch &&
           entry.generation == fork_generation();
  });
}

void add_entry(const Device& owner, const Markers& markers,
               const std::function<void()>& callback) noexcept {
  if (process_is_exiting() || owner.is_inherited()) {
    return;
  }
  try {
    Entries added{{&owner, markers, callback}};
    const bool is_ready = are_reached(markers);
    Backlog& all = backlog();
    const std::scoped_lock lock(all.mutex);
    Entries& list = is_ready ? all.ready : all.waiting;
    list.splice(list.end(), added);
    is_any_deferred = true;
  } catch (const std::exception&) {
    wait_for(markers);
    callback();
  }
}

}  // namespace

void defer(const Device& owner, const Markers& markers,
           const std::function<void()>& callback) noexcept {
  ++deferred_count;
  add_entry(owner, markers, callback);
}

void put_off(const Device& owner, const std::function<void()>& callback) noexcept {
  add_entry(owner, {}, callback);
}

void run_deferred_that_are_ready() noexcept {
  if (process_is_exiting()) {
    return;
  }
  run_batch([](Entries& waiting, Entries& batch) {
    // Stopping at the first that must wait keeps a long backlog from slowing every call.
    while (!waiting.empty() && are_reached(waiting.front().markers)) {
      batch.splice(batch.end(), waiting, waiting.begin());
    }
  });
}

void run_deferred_of(const Device& owner) noexcept {
  if (process_is_exiting()) {
    return;
  }
  const auto take = [&](Entries& waiting, Entries& batch) {
    for (auto next = waiting.begin(); next != waiting.end();) {
      const auto entry = next++;
      if (entry->owner == &owner || are_reached(entry->markers)) {
        batch.splice(batch.end(), waiting, entry);
      }
    }
  };
  // A deleter may release memory that has a deleter of its own.
  for (bool is_done = false; !is_done;) {
    const uint64_t count_before = deferred_count;
    const uint64_t number = run_batch(take);
    is_done = deferred_count == count_before;
    // A callback that synchronises would wait for itself.
    while (callback_depth == 0 && is_running_elsewhere(owner, number)) {
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }
}

}  // namespace weft::impl
