// Callbacks that free something once the work that uses it is done.
#pragma once

#include <atomic>
#include <functional>

#include "capi/runtime/timeline.hpp"

namespace weft::impl {

// Has `callback` run once `markers` are reached. It is never run from here, where a lock may be
// held, unless memory has run out. A forked child runs none of its parent's GPUs'.
void defer(const Device& owner, const Markers& markers,
           const std::function<void()>& callback) noexcept;

// For work that cannot be done yet, and may put itself off again: a later call runs it, once.
void put_off(const Device& owner, const std::function<void()>& callback) noexcept;

inline std::atomic<bool> is_any_deferred{false};
void run_deferred_that_are_ready() noexcept;

// Runs callbacks whose work is done. It is cheap enough for the end of every call.
inline void run_ready_deferred() noexcept {
  if (is_any_deferred.load(std::memory_order_acquire)) {
    run_deferred_that_are_ready();
  }
}

// Waits for the callbacks of one device and runs them, with those that they defer, or waits for the
// thread that has taken them.
void run_deferred_of(const Device& owner) noexcept;

}  // namespace weft::impl
