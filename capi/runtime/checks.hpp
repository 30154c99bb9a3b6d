// A GPU checks indices after the call that gave them has returned. This is the record of those
// checks, from their launch until they pass or their failure is reported.
//
// Memory that a checked call writes is in doubt, and so is all that is computed from it. Reading it
// reports the failure, whichever stream or thread reads; so does a wait for the call's stream.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>

#include "capi/runtime/timeline.hpp"
#include "kernels/common/range_report.hpp"
#include "kernels/support/small_vector.hpp"

namespace weft::impl {

// One check, for as long as it is open, or awaits a report, or any memory depends on it.
struct Check : Counted {
  explicit Check(uint64_t own_number) : number(own_number) {}

  const uint64_t number;
  // The lock of Checks guards the rest.
  std::optional<Finding> failure;  // from the check's close until no read need report it
  std::optional<uint64_t> told;    // a thread that a wait has told, whose reads then pass
};

using CheckList = SmallVector<RefPtr<Check>, 64>;  // by ascending number

// The checks that the contents of one piece of memory depend on.
class Doubts {
 public:
  struct Entry {
    RefPtr<Check> record;
    Block part;
  };
  using Entries = SmallVector<Entry, 2>;  // by ascending number

  // Cheap, and may be true for checks that have passed since.
  [[nodiscard]] bool may_be_open() const { return has_entries_.load(std::memory_order_acquire); }

 private:
  friend class Checks;
  std::atomic<bool> has_entries_{false};
  Entries entries_;  // guarded by the lock of Checks
};

class Checks {
 public:
  // A time by which to tell the checks that a wait covers: those queued before it began.
  using Moment = uint64_t;
  static Moment now();

  // Begins a check, whose number is the report's ticket, and adds it to `checks`. A wait by the
  // thread `caller` reports its failure for good; any other leaves it for a read as well.
  static RangeReport open(Timeline& timeline, std::optional<uint64_t> caller, CheckList& checks);
  // Once all its kernels are queued. That of a call that failed is never reported.
  static void mark_queued(uint64_t number, bool call_failed) noexcept;

  // Adds the checks of a part of the memory that are still open, or failed and not reported.
  static void collect(Doubts& doubts, Block part, CheckList& checks);
  static bool are_resolved(Doubts& doubts, Block part);
  static void spread(const CheckList& checks, Doubts& doubts, Block part);

  // After a wait for the work that was queued until `moment` on `timeline` or, if that is null,
  // anywhere on the device.
  static void close(const Device& device, const Timeline* timeline, Moment moment);
  // As close(), and throws OUT_OF_RANGE if any of those checks failed.
  static void close_and_report(const Device& device, const Timeline* timeline, Moment moment);
  // After a wait for the writes to the part: throws OUT_OF_RANGE if one of its checks failed.
  static void report(Doubts& doubts, Block part);
};

}  // namespace weft::impl
