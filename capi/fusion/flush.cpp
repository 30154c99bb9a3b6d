#include "capi/fusion/flush.hpp"

#include <algorithm>
#include <exception>

#include "capi/fusion/fusion_log.hpp"
#include "capi/fusion/lone_calls.hpp"
#include "capi/fusion/run.hpp"
#include "capi/fusion/tuning.hpp"

namespace weft::impl::fusion {
namespace {

using namespace tuning;

// If memory runs out, each is tried in turn: fused kernels need all their inputs and results at
// once, and separate ones need their temporaries.
enum class Attempt : uint8_t { usual, one_by_one, least };

void keep(Registry::Lock& lock, Tape& tape, std::span<const bool> steps) noexcept {
  const int entries = tape.keep_only(steps);
  // An empty tape is destroyed with what it holds, once the lock is free.
  if (!tape.steps.empty() && entries < tape.entries.size()) {
    lock.unlock();
    for (Tape::Entry& entry : std::span(tape.entries).subspan(entries)) {
      entry.storage = {};
    }
    lock.lock();
    tape.entries.truncate(entries);
  }
}

template <class IsKept>
void keep_if(Registry::Lock& lock, Tape& tape, const IsKept& is_kept) noexcept {
  std::array<bool, k_most_steps> steps{};
  std::ranges::transform(tape.steps, steps.begin(),
                         [&](const auto& step) { return is_kept(*step); });
  keep(lock, tape, std::span(steps).first(tape.step_count()));
}

void end_run(Registry::Lock& lock, Tape& tape, bool sleeps) noexcept {
  Registry& registry = Registry::instance();
  registry.end_run(tape);
  if (tape.steps.empty() || tape.held_results == 0) {
    registry.remove(lock, tape);
  } else if (sleeps) {
    registry.make_dormant(tape);
  }
}

class Flush {
 public:
  Flush(Registry::Lock& lock, Tape& tape, const Demand& demand)
      : lock_(lock), tape_(tape), demand_(demand) {}

  // The error that is left, if any.
  std::exception_ptr run() noexcept {
    for (Tape::Entry& entry : tape_.entries) {
      entry.runs_using += entry.is_read_anew && entry.runs_using < UINT8_MAX ? 1 : 0;
    }
    for (const Attempt attempt : {Attempt::usual, Attempt::one_by_one, Attempt::least}) {
      if (attempt == Attempt::usual || is_worth_trying(attempt)) {
        try_to_run(attempt);
      }
    }
    if (error_ && demand_.provisional != nullptr && is_left(*demand_.provisional)) {
      keep_if(lock_, tape_, [&](const Step& step) { return &step != demand_.provisional; });
      return error_;
    }
    return is_met() ? nullptr : error_;
  }

  [[nodiscard]] bool ran_to_the_end() const { return !error_; }

 private:
  [[nodiscard]] bool is_left(const Step& step) const {
    return !tape_.steps.empty() && tape_.steps.back().get() == &step;
  }

  [[nodiscard]] bool is_met() const {
    const Storage* storage = demand_.storage;
    return !error_ || (storage != nullptr &&
                       (demand_.access == Access::write ? link_to(*storage, tape_) == nullptr
                                                        : writer_of(*storage) != &tape_));
  }

  [[nodiscard]] bool holds_vast() const {
    return std::ranges::any_of(tape_.entries,
                               [&](const Tape::Entry& entry) { return is_vast(entry, device_); });
  }

  [[nodiscard]] bool is_worth_trying(Attempt attempt) const {
    if (is_met() || !is_out_of_memory_ || demand_.extent == Extent::least) {
      return false;
    }
    return attempt == Attempt::one_by_one ? was_fused_ && !holds_vast()
                                          : demand_.storage != nullptr;
  }

  [[nodiscard]] Wish wish_for(const Tape::Entry& entry, Extent extent) const {
    const Storage& storage = *entry.storage;
    if (!storage.is_held()) {
      return Wish::none;
    }
    if (&storage == demand_.storage || storage.is_allocated()) {
      return Wish::stored;
    }
    if (extent == Extent::least ||
        (extent != Extent::all && collects_handles_ && entry.is_read && entry.runs_using < 2)) {
      return Wish::pending;
    }
    const bool is_asked_for =
        extent == Extent::all || (extent == Extent::finished && !entry.is_read);
    if (is_asked_for) {
      const bool may_stay = entry.is_broadcast && !tape_.is_captured;
      return may_stay && storage.nbytes() > room_on(device_) / k_room_per_pending_byte
                 ? Wish::compact
                 : Wish::stored;
    }
    return entry.runs_using > k_most_recomputations && !is_vast(entry, device_) ? Wish::stored
                                                                                : Wish::compact;
  }

  [[nodiscard]] Buffer describe(const Tape::Entry& entry, Extent extent) const {
    const Storage& storage = *entry.storage;
    return {.nbytes = storage.nbytes(),
            .wish = wish_for(entry, extent),
            .is_allocated = storage.is_allocated(),
            .is_overwritten = storage.is_shared() || &storage == overwritten(),
            .misalignment = static_cast<uint8_t>(storage.address() % k_buffer_alignment)};
  }

  [[nodiscard]] const Storage* overwritten() const {
    return demand_.access == Access::write ? demand_.storage : nullptr;
  }

  void try_to_run(Attempt attempt) noexcept {
    const Extent extent = attempt == Attempt::least ? Extent::least : demand_.extent;
    SmallVector<Buffer, 64> buffers;
    Run run(tape_);
    bool is_locked = true;
    error_ = nullptr;
    try {
      if (std::ranges::any_of(tape_.entries, [&](const Tape::Entry& entry) {
            return entry.is_broadcast && wish_for(entry, extent) != Wish::none &&
                   wish_for(entry, extent) != Wish::stored;
          })) {
        tape_.copy_sources(overwritten());
      }
      buffers.append_each(tape_.entries.size(),
                          [&](int buffer) { return describe(tape_.entries[buffer], extent); });
      // A graph is replayed for ever as it is captured.
      const bool must_fuse =
          extent == Extent::least || tape_.is_captured || holds_vast() ||
          (tape_.step_count() > 1 && tape_.stream->has_flag(FusionFlag::at_once));
      run.look_at(buffers);
      lock_.unlock();
      is_locked = false;
      std::shared_ptr<const KnownPlan> plan;
      if (attempt == Attempt::one_by_one) {
        log_unfused(tape_.steps, "memory is short");
      } else {
        plan = choose_plan(tape_.steps, buffers, device_, must_fuse);
      }
      was_fused_ = plan != nullptr;
      run.run(plan.get());
    } catch (const Error& error) {
      error_ = std::current_exception();
      is_out_of_memory_ = error.code() == ErrorCode::out_of_memory;
    } catch (...) {
      error_ = std::current_exception();
      is_out_of_memory_ = false;
    }
    if (!is_locked) {
      lock_.lock();
      keep(lock_, tape_, run.steps_left());
    }
  }

  Registry::Lock& lock_;
  Tape& tape_;
  const Demand& demand_;
  const Device& device_ = tape_.stream->device();
  bool collects_handles_ = tape_.stream->has_flag(FusionFlag::collected_handles);
  std::exception_ptr error_;
  bool is_out_of_memory_ = false;
  bool was_fused_ = false;
};

}  // namespace

bool is_vast(const Tape::Entry& entry, const Device& device) {
  return entry.is_broadcast &&
         entry.storage->nbytes() >= std::min(k_least_vast_bytes, room_on(device) / 4);
}

bool flush(Registry::Lock& lock, Tape& tape, const Demand& demand) {
  Registry& registry = Registry::instance();
  if (!registry.begin_run(lock, tape)) {
    return false;
  }
  LoneCalls::of_this_thread().note_run(tape.step_count());
  const bool was_dormant = tape.is_dormant;
  const bool had_hints = !tape.shared.empty() || tape.has_new_release;
  registry.make_active(tape);
  tape.thread = was_dormant ? 0 : tape.thread;
  tape.has_new_release = false;

  Flush running(lock, tape, demand);
  const std::exception_ptr error = running.run();
  tape.swept_by = error ? tape.swept_by : 0;
  end_run(lock, tape, !tape.is_captured && (was_dormant || running.ran_to_the_end()));
  if (had_hints) {
    registry.update_hints();
  }
  if (error) {
    std::rethrow_exception(error);
  }
  return true;
}

void abandon(Registry::Lock& lock, Tape& tape) noexcept {
  for (const std::unique_ptr<Step>& step : tape.steps) {
    step->make_fill();
  }
  keep_if(lock, tape, [&](const Step& step) {
    return !tape.entries[step.output().buffer].storage->is_allocated();
  });
  tape.is_captured = false;
  end_run(lock, tape, true);
}

}  // namespace weft::impl::fusion
