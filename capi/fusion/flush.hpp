#pragma once

#include "capi/fusion/plan_choice.hpp"
#include "capi/fusion/registry.hpp"

namespace weft::impl::fusion {

// Which of the values that have handles a flush stores.
enum class Extent : uint8_t {
  least,     // only those that cannot stay pending
  usual,     // all but those that are larger than their sources, or likely to be collected
  finished,  // as usual, and any that nothing has used: the caller asked for those for themselves
  all,       // all that there is room for
};

struct Demand {
  Extent extent = Extent::usual;
  // Storage that the caller is about to touch.
  const Storage* storage = nullptr;
  Access access = Access::read;
  // The last step of a call that is failing if the flush does. It is then taken back.
  const Step* provisional = nullptr;
};

// Runs a tape, letting go of the lock meanwhile; or, if another thread is running it, waits and
// returns false. The tape may be gone afterwards. It throws if the demand was not met, and the
// steps that did not run are then still pending.
bool flush(Registry::Lock& lock, Tape& tape, const Demand& demand);

// Ends a run that the caller has begun of a capture's tape. Results that have no memory yet become
// dormant fills, and all else is dropped.
void abandon(Registry::Lock& lock, Tape& tape) noexcept;

bool is_vast(const Tape::Entry& entry, const Device& device);
// The bytes that a device's pool could still hand out, if nothing else used its memory.
inline uint64_t room_on(const Device& device) {
  const uint64_t memory = memory_of(device);
  return memory - std::min(memory, device.account().in_use());
}

}  // namespace weft::impl::fusion
