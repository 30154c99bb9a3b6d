#pragma once

#include <atomic>
#include <functional>

#include "capi/runtime/checks.hpp"
#include "capi/runtime/pending_use.hpp"
#include "kernels/support/recycled.hpp"

namespace weft::impl {

// One piece of memory, which any number of arrays view.
class Storage : public Counted, public Recycled<Storage> {
 public:
  // It gets its memory when a step writes it, if one ever does.
  static RefPtr<Storage> unallocated(Stream& home, uint64_t nbytes);
  // Host memory that `gpu` can copy without waiting.
  static RefPtr<Storage> allocate_pinned(Device& gpu, uint64_t nbytes);
  // Takes over a block that was allocated on the stream's queue. On failure it is the caller's.
  static RefPtr<Storage> adopt(Stream& home, Block block);
  // The caller's memory. `deleter` may be empty, and is not run on failure.
  static RefPtr<Storage> wrap(Stream& home, Block block, std::function<void()> deleter);

  ~Storage();

  [[nodiscard]] Block block() const { return {data_.load(std::memory_order_acquire), nbytes_}; }
  [[nodiscard]] uint64_t nbytes() const { return nbytes_; }
  // 0 until it is allocated.
  [[nodiscard]] uintptr_t address() const { return reinterpret_cast<uintptr_t>(block().data); }
  [[nodiscard]] bool is_allocated() const { return nbytes_ == 0 || block().data != nullptr; }
  // Does nothing if it is. The other takes that back, before any work has used the memory.
  void allocate_on(Stream& home);
  void deallocate() noexcept;

  // Whether the caller can reach the memory. It then stays so.
  [[nodiscard]] bool is_shared() const { return is_shared_.load(); }
  void share() { is_shared_ = true; }

  PendingUse& pending() { return pending_; }
  [[nodiscard]] const PendingUse& pending() const { return pending_; }
  // Whether anything but pending steps could still read it.
  [[nodiscard]] bool is_held() const {
    return is_shared() || reference_count() > pending_.tape_count;
  }
  // Queues the pending steps that must come before an access.
  void settle(Access access, SmallVector<RefPtr<Stream>, 2>* streams = nullptr) const {
    const bool conflicts =
        access == Access::write ? pending_.tape_count > 0 : pending_.is_written.load();
    if (conflicts || (is_shared() && is_shared_memory_pending)) [[unlikely]] {
      run_conflicting_work(*this, access, streams);
    }
  }
  void before_dropping_reference() const noexcept {
    if (const int tapes = pending_.tape_count; tapes > 0 && reference_count() == tapes + 1) {
      note_unheld(*this);
    }
  }

  [[nodiscard]] bool is_pinned() const { return pinned_for_ != nullptr; }

  // Throws if a stream other than `stream` is capturing work on this memory, or it is gone.
  void check_available(const Stream& stream) const;
  void check_not_captured_elsewhere(const Stream& stream) const {
    const Stream* capturer = captured_by_.load(std::memory_order_acquire);
    if (capturer != nullptr && capturer != &stream) {
      refuse_captured();
    }
  }
  void claim_for_capture(const Stream& stream);
  void unclaim() { captured_by_ = nullptr; }

  // Whether the thread that began the capture of this number allocated it meanwhile, for another
  // stream; and whether it also wrote to it there.
  [[nodiscard]] bool was_made_beside(uint64_t capture) const { return made_beside_ == capture; }
  [[nodiscard]] bool was_filled_beside(uint64_t capture) const {
    return was_made_beside(capture) && is_filled_beside_;
  }
  void mark_made_beside(uint64_t capture) { made_beside_ = capture; }
  void mark_filled_beside() { is_filled_beside_ = true; }

  Doubts& doubts() { return doubts_; }

  // They bracket the queuing of work on `stream` that touches this memory. If the first returns
  // false there is nothing to order, and the second must not be called.
  bool begin_access(Stream& stream, Access access);
  void end_access(const Stream& stream, Access access) noexcept;

 private:
  explicit Storage(Stream& home);
  [[noreturn]] static void refuse_captured();

  RefPtr<Timeline> home_;
  std::atomic<std::byte*> data_{nullptr};
  uint64_t nbytes_ = 0;
  bool from_pool_ = false;
  std::atomic<bool> is_shared_{false};
  PendingUse pending_;
  std::function<void()> deleter_;
  const Device* pinned_for_ = nullptr;
  int pinned_in_generation_ = 0;
  std::atomic<Ledger*> ledger_{nullptr};  // made when a second stream comes
  std::atomic<const Stream*> captured_by_{nullptr};
  uint64_t made_beside_ = 0;
  std::atomic<bool> is_filled_beside_{false};
  Doubts doubts_;
};

}  // namespace weft::impl
