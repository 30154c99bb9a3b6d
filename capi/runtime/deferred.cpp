#include "capi/runtime/deferred.hpp"

#include <algorithm>
#include <atomic>
#include <list>

#include "kernels/common/process.hpp"

namespace weft::impl {
namespace {

struct Entry {
  const Device* owner = nullptr;
  std::vector<std::unique_ptr<Marker>> markers;
  std::function<void()> callback;

  // A marker that fails is of a lost device, which will touch nothing again.
  [[nodiscard]] bool is_ready() const {
    bool ready = true;
    ignoring_errors([&] {
      ready = std::ranges::all_of(markers, [](const auto& marker) { return marker->reached(); });
    });
    return ready;
  }
};

struct Backlog {
  ForkSafeMutex mutex;
  std::list<Entry> ready;    // no work was left when they came
  std::list<Entry> waiting;  // oldest first
};

std::atomic<bool> any_deferred{false};

Backlog& backlog() {
  static auto* const instance = new Backlog;
  return *instance;
}

// Runs the entries that were ready, and those that `take` moves out of the waiting ones.
template <class Take>
void run_entries(const Take& take) {
  if (!any_deferred.load(std::memory_order_acquire) || process_is_exiting()) {
    return;
  }
  std::list<Entry> taken;
  {
    Backlog& all = backlog();
    const std::scoped_lock lock(all.mutex);
    take(all.waiting, taken);
    taken.splice(taken.end(), all.ready);
    any_deferred = !all.waiting.empty();
  }
  for (const Entry& entry : taken) {
    for (const auto& marker : entry.markers) {
      ignoring_errors([&] { marker->wait(); });
    }
    entry.callback();
  }
}

}  // namespace

void defer(const Device& owner, std::span<Queue* const> queues,
           const std::function<void()>& callback) noexcept {
  if (process_is_exiting()) {
    return;
  }
  try {
    std::list<Entry> added(1);
    Entry& entry = added.front();
    entry.owner = &owner;
    entry.callback = callback;
    for (Queue* queue : queues) {
      if (!queue->idle()) {
        entry.markers.push_back(queue->mark(Timing::untimed));
      }
    }
    Backlog& all = backlog();
    const std::scoped_lock lock(all.mutex);
    std::list<Entry>& list = entry.markers.empty() ? all.ready : all.waiting;
    list.splice(list.end(), added);
    any_deferred = true;
  } catch (const std::exception&) {
    for (Queue* queue : queues) {
      ignoring_errors([&] { queue->synchronize(); });
    }
    callback();
  }
}

void run_ready_deferred() noexcept {
  run_entries([](std::list<Entry>& waiting, std::list<Entry>& taken) {
    // Stopping at the first that must wait keeps a long backlog from slowing every call.
    while (!waiting.empty() && waiting.front().is_ready()) {
      taken.splice(taken.end(), waiting, waiting.begin());
    }
  });
}

void run_deferred_of(const Device& owner) noexcept {
  run_entries([&](std::list<Entry>& waiting, std::list<Entry>& taken) {
    for (auto next = waiting.begin(); next != waiting.end();) {
      const auto entry = next++;
      if (entry->owner == &owner || entry->is_ready()) {
        taken.splice(taken.end(), waiting, entry);
      }
    }
  });
}

}  // namespace weft::impl
