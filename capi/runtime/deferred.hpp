// Callbacks that free something once the work that uses it is done.
#pragma once

#include <functional>
#include <span>

#include "kernels/common/backend.hpp"

namespace weft::impl {

class Device;

// Has `callback` run after the work now on `queues`. It is never run from here, where a lock may be
// held, unless memory has run out.
void defer(const Device& owner, std::span<Queue* const> queues,
           const std::function<void()>& callback) noexcept;

// Runs callbacks whose work is done. It is cheap enough for the end of every call.
void run_ready_deferred() noexcept;

// Waits for the callbacks of one device and runs them.
void run_deferred_of(const Device& owner) noexcept;

}  // namespace weft::impl
