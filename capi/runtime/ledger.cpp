#include "capi/runtime/ledger.hpp"

#include <algorithm>

namespace weft::impl {
namespace {

// Asking a stream whether it is idle is slow, so it is done only when entries pile up.
constexpr size_t k_entries_before_forgetting = 16;

}  // namespace

Ledger::Ledger(Timeline& home) {
  entries_.push_back({.timeline = RefPtr(home), .last_write = now_, .last_access = now_});
}

Ledger::Entry* Ledger::find(const Stream& stream) {
  const auto found = std::ranges::find(entries_, &stream.timeline(),
                                       [](const Entry& entry) { return entry.timeline.get(); });
  return found == entries_.end() ? nullptr : &*found;
}

void Ledger::forget_idle_streams() {
  for (auto entry = entries_.begin() + 1; entry != entries_.end();) {
    const bool is_idle = entry->open_accesses == 0 && entry->timeline->is_idle();
    entry = is_idle ? entries_.erase(entry) : entry + 1;
  }
}

void Ledger::begin(Stream& stream, Access access) {
  const std::scoped_lock lock(mutex_);
  Entry* own = find(stream);
  if (own == nullptr) {
    if (entries_.size() >= k_entries_before_forgetting) {
      forget_idle_streams();
    }
    own = &entries_.emplace_back(Entry{.timeline = RefPtr(stream.timeline())});
  }

  const bool writes = access == Access::write;
  for (const Entry& other : entries_) {
    const bool conflicts = writes ? other.last_access > own->follows_accesses_until
                                  : other.last_write > own->follows_writes_until;
    const auto tail = conflicts && &other != own ? other.timeline->tail() : nullptr;
    if (tail != nullptr) {
      stream.queue().wait_for(*tail);
    }
  }
  own->follows_writes_until = now_;
  if (writes) {
    own->follows_accesses_until = now_;
  }
  if (own != &entries_.front()) {
    ++own->open_accesses;
  }
}

void Ledger::end(const Stream& stream, Access access) noexcept {
  const std::scoped_lock lock(mutex_);
  Entry& own = *find(stream);
  own.last_access = ++now_;
  if (access == Access::write) {
    own.last_write = now_;
  }
  if (&own != &entries_.front()) {
    --own.open_accesses;
  }
}

}  // namespace weft::impl
