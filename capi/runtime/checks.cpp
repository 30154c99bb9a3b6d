#include "capi/runtime/checks.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "capi/runtime/blocks.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {
namespace {

// A program that never waits has its finished checks closed this often, at the cost of one event.
constexpr uint64_t k_checks_between_polls = 32;
// One failure is enough to stop a read; a few more let it count them.
constexpr int k_most_failures_in_doubts = 8;

// What is known of a check from its launch until its report.
struct Origin {
  RefPtr<Timeline> timeline;
  std::optional<uint64_t> caller;
  Checks::Moment queued_at = UINT64_MAX;

  [[nodiscard]] bool is_covered(const Device& device, const Timeline* awaited,
                                Checks::Moment moment) const {
    return queued_at <= moment && &timeline->device() == &device &&
           (awaited == nullptr || awaited == timeline.get());
  }
};

struct OpenCheck {
  RefPtr<Check> record;
  Origin origin;
  ReportSlot slot;
  std::shared_ptr<const Marker> end{};  // a point after its kernels, once a poll has seen it
  bool is_reported = false;
};

struct FailedCheck {
  RefPtr<Check> record;
  Origin origin;
  Finding finding;
};

struct FreeSlots {
  std::vector<ReportSlot> slots;
  size_t made = 0;
};

// The first of the failures that one report covers, and their count.
class Report {
 public:
  void add(const Finding& finding) {
    first_ = count_ == 0 ? finding : first_;
    ++count_;
  }

  void throw_if_any() const {
    if (count_ > 0) {
      fail(code_of(first_), "an earlier ", first_,
           count_ > 1 ? text_of("; ", count_ - 1, " more failed likewise") : "");
    }
  }

 private:
  Finding first_;
  int64_t count_ = 0;
};

constexpr auto number_of = [](const auto& holder) { return holder.record->number; };

void add_check(const RefPtr<Check>& check, CheckList& checks) {
  const auto* place = std::ranges::lower_bound(
      checks, check->number, {}, [](const RefPtr<Check>& other) { return other->number; });
  if (place == checks.end() || place->get() != check.get()) {
    checks.insert(static_cast<int>(place - checks.begin()), check);
  }
}

void add_entry(Doubts::Entry entry, Doubts::Entries& entries) {
  auto* place = std::ranges::lower_bound(entries, number_of(entry), {}, number_of);
  if (place != entries.end() && number_of(*place) == number_of(entry)) {
    place->part = hull(place->part, entry.part);
  } else {
    entries.insert(static_cast<int>(place - entries.begin()), std::move(entry));
  }
}

std::atomic<Checks::Moment> checks_queued{0};

struct Register {
  ForkSafeMutex mutex;
  uint64_t checks_opened = 0;
  std::vector<OpenCheck> open;                 // ascending
  std::map<uint64_t, FailedCheck> unreported;  // failures that no wait or read has reported
  std::map<const Device*, FreeSlots> free_slots;

  OpenCheck* find_open(uint64_t number) {
    const auto found = std::ranges::lower_bound(open, number, {}, number_of);
    return found != open.end() && found->record->number == number ? &*found : nullptr;
  }

  ReportSlot take_slot(Device& device) {
    FreeSlots& spare = free_slots[&device];
    if (spare.slots.empty()) {
      // With room for all, giving one back cannot fail.
      spare.slots.reserve(spare.made + Backend::k_report_slots);
      const ReportSlot first = device.backend().make_report_slots();
      for (int i = 0; i < Backend::k_report_slots; ++i) {
        spare.slots.push_back({first.finding + i, first.flag + i});
      }
      spare.made += Backend::k_report_slots;
    }
    const ReportSlot slot = spare.slots.back();
    spare.slots.pop_back();
    *slot.finding = {};
    return slot;
  }

  // Nothing is removed until all that can throw is done.
  template <class IsFinished>
  void close_if(const IsFinished& is_finished) {
    SmallVector<uint64_t, 64> finished;
    for (const OpenCheck& check : open) {
      if (is_finished(check)) {
        finished.push_back(number_of(check));
        if (!check.is_reported && check.slot.finding->complaint != nullptr) {
          unreported.try_emplace(number_of(check),
                                 FailedCheck{check.record, check.origin, *check.slot.finding});
          check.record->failure = *check.slot.finding;
        }
      }
    }
    for (const uint64_t number : finished) {
      const OpenCheck& check = *find_open(number);
      free_slots[&check.origin.timeline->device()].slots.push_back(check.slot);
    }
    std::erase_if(open, [&](const OpenCheck& check) {
      return std::ranges::binary_search(finished, number_of(check));
    });
  }

  // Closes the checks that were over by their last marker, and gives one to those that have none.
  void poll(const Device& device) {
    const Marker* last_asked = nullptr;
    bool was_reached = false;
    close_if([&](const OpenCheck& check) {
      if (check.end == nullptr || &check.origin.timeline->device() != &device) {
        return false;
      }
      if (check.end.get() != last_asked) {
        last_asked = check.end.get();
        was_reached = check.end->reached();
      }
      return was_reached;
    });

    const OpenCheck* last_marked = nullptr;
    for (OpenCheck& check : open) {
      if (check.end == nullptr && check.origin.is_covered(device, nullptr, Checks::now())) {
        Timeline& timeline = *check.origin.timeline;
        const bool shares =
            last_marked != nullptr && last_marked->origin.timeline.get() == &timeline;
        check.end = shares ? last_marked->end : timeline.tail();
        last_marked = &check;
      }
    }
  }

  RefPtr<Check> copy_of_failed(const Check& original) {
    auto copy = RefPtr<Check>::make(++checks_opened);
    copy->failure = original.failure;
    copy->told = original.told;
    if (const auto known = unreported.find(original.number); known != unreported.end()) {
      unreported.emplace(copy->number, known->second).first->second.record = copy;
    }
    return copy;
  }

  // Past a few failures, one copy stands for all the rest, so that a list stays short.
  void drop_resolved(Doubts::Entries& entries) {
    int kept = 0;
    Doubts::Entry rest{};
    int failures = 0;
    for (Doubts::Entry& entry : entries) {
      const OpenCheck* check = find_open(number_of(entry));
      if (check != nullptr ? check->is_reported : !entry.record->failure) {
        continue;
      }
      if (check != nullptr || ++failures <= k_most_failures_in_doubts) {
        std::swap(entries[kept++], entry);
      } else {
        rest = {entry.record, rest.record ? hull(rest.part, entry.part) : entry.part};
      }
    }
    entries.truncate(kept);
    if (failures > k_most_failures_in_doubts + 1) {
      rest.record = copy_of_failed(*rest.record);
    }
    if (rest.record) {
      add_entry(std::move(rest), entries);
    }
  }
};

Register& the_register() {
  static auto* const instance = new Register;
  return *instance;
}

}  // namespace

Checks::Moment Checks::now() {
  return checks_queued.load();
}

RangeReport Checks::open(Timeline& timeline, std::optional<uint64_t> caller, CheckList& checks) {
  timeline.device().backend().check_usable();  // a reset frees the slots
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  const uint64_t number = ++all.checks_opened;
  if (number % k_checks_between_polls == 0) {
    all.poll(timeline.device());
  }
  const auto record = RefPtr<Check>::make(number);
  add_check(record, checks);
  OpenCheck& check = all.open.emplace_back(OpenCheck{record, {RefPtr(timeline), caller}, {}});
  try {
    check.slot = all.take_slot(timeline.device());
  } catch (...) {
    all.open.pop_back();
    throw;
  }
  return {.slot = check.slot, .ticket = number};
}

void Checks::mark_queued(uint64_t number, bool call_failed) noexcept {
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  OpenCheck& check = *all.find_open(number);
  check.origin.queued_at = ++checks_queued;
  check.is_reported |= call_failed;
}

void Checks::collect(Doubts& doubts, Block part, CheckList& checks) {
  if (!doubts.may_be_open()) {
    return;
  }
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  all.drop_resolved(doubts.entries_);
  doubts.has_entries_ = !doubts.entries_.empty();
  for (const Doubts::Entry& entry : doubts.entries_) {
    // A result may be empty because of a bad value.
    if (overlap(entry.part, part) || (entry.part.nbytes == 0 && part.nbytes == 0)) {
      add_check(entry.record, checks);
    }
  }
}

bool Checks::are_resolved(Doubts& doubts, Block part) {
  CheckList checks;
  collect(doubts, part, checks);
  return checks.empty();
}

void Checks::spread(const CheckList& checks, Doubts& doubts, Block part) {
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  all.drop_resolved(doubts.entries_);
  doubts.has_entries_ = true;
  for (const RefPtr<Check>& record : checks) {
    add_entry({record, part}, doubts.entries_);
  }
}

void Checks::close(const Device& device, const Timeline* timeline, Moment moment) {
  if (moment == 0) {
    return;
  }
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  all.close_if(
      [&](const OpenCheck& check) { return check.origin.is_covered(device, timeline, moment); });
}

void Checks::close_and_report(const Device& device, const Timeline* timeline, Moment moment) {
  if (moment == 0) {
    return;
  }
  close(device, timeline, moment);
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  Report report;
  for (auto next = all.unreported.begin(); next != all.unreported.end();) {
    const auto entry = next++;
    const auto& [check, origin, finding] = entry->second;
    if (origin.is_covered(device, timeline, moment)) {
      report.add(finding);
      if (origin.caller == thread_serial()) {
        check->failure.reset();
      } else if (origin.caller) {
        check->told = thread_serial();
      }
      all.unreported.erase(entry);
    }
  }
  report.throw_if_any();
}

void Checks::report(Doubts& doubts, Block part) {
  CheckList checks;
  collect(doubts, part, checks);
  if (checks.empty()) {
    return;
  }
  Register& all = the_register();
  const std::scoped_lock lock(all.mutex);
  Report report;
  const Device* still_open_on = nullptr;
  for (const RefPtr<Check>& record : checks) {
    if (OpenCheck* check = all.find_open(record->number); check != nullptr && !check->is_reported) {
      // It is another stream's, which may have gone on to other work; so it is read, not awaited.
      still_open_on = &check->origin.timeline->device();
      still_open_on->backend().check_usable();
      if (std::atomic_ref(check->slot.finding->complaint).load() != nullptr) {
        report.add(*check->slot.finding);
        check->is_reported = true;
      }
    } else if (std::optional<Finding>& failure = record->failure;
               failure && record->told != thread_serial()) {
      report.add(*failure);
      failure.reset();
      all.unreported.erase(record->number);
    }
  }
  report.throw_if_any();
  if (still_open_on != nullptr) {
    all.poll(*still_open_on);
  }
}

}  // namespace weft::impl
