#pragma once

#include <list>

#include "capi/fusion/planner/plan.hpp"
#include "capi/fusion/request.hpp"

namespace weft::impl::fusion {

class Tape;
using Tapes = std::list<Tape, RecyclingAllocator<Tape>>;

// Pending steps of one stream, in the order of their calls, and the storage that they use. Storage
// that one tape writes is on no other, so tapes can run in any order.
//
// A thread adds to its own *active* tape. What a run leaves pending is *dormant*: it runs only if
// it is needed. The registry's lock guards a tape, except from the thread that is running it.
class Tape {
 public:
  struct Entry {
    RefPtr<Storage> storage;  // null once a run is done with it
    bool is_written = false;
    bool is_read = false;
    bool is_read_anew = false;  // since the last run
    bool is_released = false;   // nothing but tapes refers to it
    bool is_broadcast = false;  // larger than each array that it is computed from
    uint8_t runs_using = 0;
    int new_number = 0;  // while entries move
  };

  Tape(Stream& owner, bool in_capture) : stream(owner), is_captured(in_capture) {}

  [[nodiscard]] int step_count() const { return steps.size(); }
  [[nodiscard]] bool has_room_for(int more_steps, int more_buffers) const;
  // Whether the tape should run before this step is added. The answer depends on the latest steps
  // alone, so a loop is cut at the same place each time, and needs the same kernels.
  [[nodiscard]] bool ends_before(const Step& next) const;

  // Each takes all the steps or, if it throws, none.
  void append(Request& request);
  void take_over(Tape& other);

  // Has large broadcast results read copies of those small operands that are to be overwritten: by
  // a later step, or as `overwritten` is. The results can then stay pending.
  void copy_sources(const Storage* overwritten);

  void note_released(int buffer) noexcept;
  // Leaves only the steps that are marked, and unlinks the entries that they do not use. Those move
  // to the end; it returns how many come before. They must be dropped with no lock held.
  int keep_only(std::span<const bool> is_kept) noexcept;
  // The same for no steps.
  void clear() noexcept;

  RefPtr<Stream> stream;
  bool is_captured;
  uint64_t thread = thread_serial();  // that adds to it
  bool is_dormant = false;
  bool is_running = false;
  uint64_t swept_by = 0;  // the first of the sweeps over all tapes that are waiting for it to run
  Tapes::iterator place;

  SmallVector<std::unique_ptr<Step>, 48> steps;
  SmallVector<Entry, 64> entries;  // by the numbers of buffers
  SmallVector<const Storage*, 4> shared;

  int held_results = 0;          // written, and not released
  uint64_t pending_bytes = 0;    // of those, if they have no memory and are not broadcast
  uint64_t released_bytes = 0;   // that only tapes keep allocated
  bool has_new_release = false;  // since memory was last relieved

 private:
  int entry_of(Storage& storage) noexcept;
  int add_entry(Storage& storage) noexcept;
  void forget_counts() noexcept;
  void note_step(const Step& step) noexcept;
  void note_written(Entry& entry) noexcept;

  SmallVector<uint64_t, 48> contexts_;  // a rolling hash of the steps up to each
};

// The place that a storage has on a tape, or null.
inline const PendingUse::Link* link_to(const Storage& storage, const Tape& tape) {
  const auto& links = storage.pending().links;
  for (const PendingUse::Link* link = links.end(); link != links.begin();) {
    if ((--link)->tape == &tape) {
      return link;
    }
  }
  return nullptr;
}

// The tape that writes it, or null.
Tape* writer_of(const Storage& storage);

// Whether a step's result is larger than each array that it reads, or than what those were
// computed from. `is_broadcast` says the same of a buffer.
template <class IsBroadcast>
bool broadcasts(const Step& step, const IsBroadcast& is_broadcast) {
  const int64_t count = element_count(step.shape);
  const auto is_no_limit = [&](const View& input) {
    return !input.is_position() &&
           (input.element_count(step.shape) < count || is_broadcast(input.buffer));
  };
  return !step.inputs.empty() && (step.reduced == 0 || step.is_short) &&
         std::ranges::all_of(step.inputs, is_no_limit);
}

}  // namespace weft::impl::fusion
