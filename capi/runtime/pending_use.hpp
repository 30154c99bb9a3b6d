// What the runtime knows of calls that are pending. capi/fusion, which lies above it, keeps those,
// and defines the functions here.
#pragma once

#include <atomic>

#include "capi/runtime/ledger.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl {

namespace fusion {
class Tape;
}

class Storage;

// The tapes of pending steps that use one piece of storage.
struct PendingUse {
  struct Link {
    fusion::Tape* tape;
    int buffer;
  };

  void clear() {
    links.truncate(0);
    is_written.store(false, std::memory_order_release);
    tape_count.store(0, std::memory_order_release);
  }

  // The lock of the tapes guards all changes. The first two may be read without it.
  std::atomic<int> tape_count{0};
  std::atomic<bool> is_written{false};
  SmallVector<Link, 1> links;
};

// Hints that save taking that lock. Each may be true for longer than it holds.
inline std::atomic<bool> is_shared_memory_pending{false};
inline std::atomic<bool> may_hold_released_memory{false};

// Queues the pending steps that must come before an access, and adds their streams to `streams`, if
// that is given. The caller must have no turn.
void run_conflicting_work(const Storage& storage, Access access,
                          SmallVector<RefPtr<Stream>, 2>* streams = nullptr);

// Before the last reference that is not a tape's is dropped.
void note_unheld(const Storage& storage) noexcept;

// Before `wanted` more bytes are allocated: queues the steps that keep too much released memory
// alive. The caller must have no turn.
void free_released_memory(uint64_t wanted) noexcept;

}  // namespace weft::impl
