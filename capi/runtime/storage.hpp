#pragma once

#include <atomic>
#include <functional>

#include "capi/runtime/checks.hpp"
#include "capi/runtime/ledger.hpp"
#include "kernels/support/recycled.hpp"

namespace weft::impl {

// One piece of memory, which any number of arrays view.
class Storage : public Counted, public Recycled<Storage> {
 public:
  static RefPtr<Storage> allocate(Stream& home, uint64_t nbytes);
  // Host memory that `gpu` can copy without waiting.
  static RefPtr<Storage> allocate_pinned(Device& gpu, uint64_t nbytes);
  // Takes over a block that was allocated on the stream's queue. On failure it is the caller's.
  static RefPtr<Storage> adopt(Stream& home, Block block);
  // The caller's memory. `deleter` may be empty, and is not run on failure.
  static RefPtr<Storage> wrap(Stream& home, Block block, std::function<void()> deleter);

  ~Storage();

  [[nodiscard]] const Block& block() const { return block_; }
  [[nodiscard]] bool is_pinned() const { return pinned_for_ != nullptr; }

  // Throws if a stream other than `stream` is capturing work on this memory, or it is gone.
  void check_available(const Stream& stream) const;
  void claim_for_capture(const Stream& stream);
  void unclaim() { captured_by_ = nullptr; }

  // Whether the thread that began the capture of this number allocated it meanwhile, for another
  // stream; and whether it also wrote to it there.
  [[nodiscard]] bool was_made_beside(uint64_t capture) const { return made_beside_ == capture; }
  [[nodiscard]] bool was_filled_beside(uint64_t capture) const {
    return was_made_beside(capture) && is_filled_beside_;
  }
  void mark_filled_beside() { is_filled_beside_ = true; }

  Doubts& doubts() { return doubts_; }

  // They bracket the queuing of work on `stream` that touches this memory. If the first returns
  // false there is nothing to order, and the second must not be called.
  bool begin_access(Stream& stream, Access access);
  void end_access(const Stream& stream, Access access) noexcept;

 private:
  explicit Storage(Stream& home);

  RefPtr<Timeline> home_;
  Block block_{nullptr, 0};
  bool from_pool_ = false;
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
