#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "capi/runtime/stream.hpp"

namespace weft::impl {

enum class Access : uint8_t { read, write };

// Which streams have read and written one piece of memory, and which of that each has waited for.
// Time is a count of the accesses. One is entered after its work is queued, so that a stream that
// looks in between cannot believe it has waited for it.
class Ledger {
 public:
  // All that `home` has queued so far counts as a write.
  explicit Ledger(Timeline& home);

  // Makes `stream` follow the streams whose accesses conflict with this one.
  void begin(Stream& stream, Access access);
  void end(const Stream& stream, Access access) noexcept;

  // Visits the streams, other than home, that may still be touching the memory. Not while accesses
  // can begin.
  template <class Visit>
  void for_each_visitor(const Visit& visit) const {
    for (auto entry = entries_.begin() + 1; entry != entries_.end(); ++entry) {
      if (entry->last_access > entries_.front().follows_accesses_until) {
        visit(*entry->timeline);
      }
    }
  }

 private:
  struct Entry {
    RefPtr<Timeline> timeline;
    uint64_t last_write = 0;
    uint64_t last_access = 0;
    uint64_t follows_writes_until = 0;
    uint64_t follows_accesses_until = 0;
    int open_accesses = 0;  // not kept for the home stream, which is never forgotten
  };

  Entry* find(const Stream& stream);
  void forget_idle_streams();

  std::mutex mutex_;
  uint64_t now_ = 1;
  std::vector<Entry> entries_;  // the home stream's is first
};

}  // namespace weft::impl
