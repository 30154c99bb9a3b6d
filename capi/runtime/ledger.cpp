#include "capi/runtime/ledger.hpp"

#include <algorithm>

namespace weft::impl {
namespace {

// Asking a stream whether it is idle is slow, so it is done only when entries pile up.
constexpr size_t k_entries_before_forgetting = 16;

}  // namespace

Ledger::Ledger(Stream& home) {
  entries_.push_back({.stream = RefPtr(home), .last_write = now_, .last_access = now_});
}

Ledger::Entry* Ledger::find(const Stream& stream) {
  const auto found =
      std::ranges::find(entries_, &stream, [](const Entry& entry) { return entry.stream.get(); });
  return found == entries_.end() ? nullptr : &*found;
}

void Ledger::forget_idle_streams(std::vector<Entry>& forgotten) {
  for (auto entry = entries_.begin() + 1; entry != entries_.end();) {
    if (entry->open_accesses == 0 && entry->stream->queue().idle()) {
      forgotten.push_back(std::move(*entry));
      entry = entries_.erase(entry);
    } else {
      ++entry;
    }
  }
}

void Ledger::begin(Stream& stream, Access access) {
  std::vector<Entry> forgotten;  // outlives the lock, since releasing a stream can call its owner
  const std::scoped_lock lock(mutex_);
  Entry* own = find(stream);
  if (own == nullptr) {
    if (entries_.size() >= k_entries_before_forgetting) {
      forget_idle_streams(forgotten);
    }
    own = &entries_.emplace_back(Entry{.stream = RefPtr(stream)});
  }

  const bool writes = access == Access::write;
  for (const Entry& other : entries_) {
    const bool conflicts = writes ? other.last_access > own->follows_accesses_until
                                  : other.last_write > own->follows_writes_until;
    if (conflicts && &other != own) {
      stream.queue().follow(other.stream->queue());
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

SmallVector<Queue*, 16> Ledger::queues() const {
  SmallVector<Queue*, 16> busy;
  for (const Entry& entry : entries_) {
    if (&entry == &entries_.front() ||
        entry.last_access > entries_.front().follows_accesses_until) {
      busy.push_back(&entry.stream->queue());
    }
  }
  return busy;
}

}  // namespace weft::impl
