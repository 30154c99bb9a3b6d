#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "capi/runtime/turn.hpp"
#include "kernels/support/thread_locals.hpp"

namespace weft::impl {

// One public call, on the stack of its thread. It makes the call's tasks act as one:
//
// - They take a turn at the operands' memory, so calls from several threads do not interleave.
// - From the first that writes a destination they are held back until commit(), where the device
//   can do that. So a call that fails at a later step has changed nothing.
// - If one checks indices, those that are held after it do nothing when the check fails.
class Call {
 public:
  explicit Call(bool* may_retry = nullptr) noexcept
      : outer_(std::exchange(threads_call_, this)), may_retry_(may_retry) {}
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call() {
    threads_call_ = outer_;
    if (stream_ != nullptr) {
      finish();
    }
  }

  static Call& current() { return *current_; }

  // For a call that reaches its operands only through steps, before it names any.
  void allow_deferring() { may_defer_ = true; }
  [[nodiscard]] bool may_defer() const { return may_defer_; }
  void stop_deferring();
  // Tells a stream's capture of a deferred call's operands, and refuses those that it may not have.
  void note_captured_operands(Stream& stream);
  // For the steps of earlier calls, which passed all checks then. They join the stream's capture
  // only if they were made in it. Doubts are left to the caller.
  void catch_up(bool joins_capture) {
    is_catching_up_ = true;
    joins_capture_ = joins_capture;
  }
  // Before this thread allocates.
  static void make_room(uint64_t nbytes) {
    if (may_hold_released_memory.load(std::memory_order_relaxed) && current_ != nullptr &&
        !current_->turn_ && !current_->is_catching_up_) [[unlikely]] {
      free_released_memory(nbytes);
    }
  }

  // Names an operand, before the first task. It must outlive the call. Unless the call may defer,
  // the pending work that it must follow is queued.
  void claim(const Array& array, Access access) { claim(*array.storage, access, &array); }
  void claim(Storage& storage, Access access, const Array* view = nullptr) {
    if (!may_defer_ && !is_catching_up_) {
      storage.settle(access);
    }
    claims_.push_back({&storage, view, access});
    if (access == Access::write) {
      destinations_.push_back(&storage);
    }
  }
  // Waits for other threads' calls on the operands. The first task does so by itself.
  void take_turn() {
    if (!turn_) {
      stop_deferring();
      make_room(0);
      turn_.emplace(claims_);
    }
  }
  // For a call that only shows an array to the caller, and so leaves no work out of a capture.
  void allow_beside_capture() { is_allowed_beside_capture_ = true; }

  // Before a step that even a failed call does not undo.
  void forbid_retry() {
    if (may_retry_ != nullptr) {
      *may_retry_ = false;
    }
  }

  // Calls queue_tasks(), whose new kernels a GPU then compiles side by side, unless the call has a
  // destination. It may be called twice.
  void compile_together(const std::function<void()>& queue_tasks);

  // Where the next task is to report what `complaint` describes.
  RangeReport check_on(Stream& stream, const char* complaint);

  void commit() {
    if (batch_) {
      release_batch();
    }
    is_committed_ = true;
  }

 private:
  friend class Submission;

  struct OpenAccess {
    Storage* storage;
    Access access;
  };

  void enter(Stream& stream);
  void refuse_to_escape(const Capture* capture) const;
  // The bytes of `storage` that the call may read, or write.
  [[nodiscard]] Block part_of(const Storage& storage, Access access) const;
  void keep_for_batch(Storage& storage);
  void release_batch();
  void end_batch() noexcept;
  void end_accesses() noexcept;
  void finish() noexcept;

  static inline constinit thread_local Call* current_ = nullptr;

  Call*& threads_call_ = found_once(current_);
  Call* outer_;
  bool* may_retry_;
  bool is_allowed_beside_capture_ = false;
  bool may_defer_ = false;
  bool is_catching_up_ = false;
  bool joins_capture_ = true;
  bool compiles_together_ = false;
  bool is_committed_ = false;
  SmallVector<Claim, Turn::k_few_claims> claims_;
  SmallVector<const Storage*, 64> destinations_;
  std::optional<Turn> turn_;

  Stream* stream_ = nullptr;  // of the latest task
  std::unique_lock<std::mutex> capture_lock_;
  Capture* capture_ = nullptr;
  uint64_t capture_elsewhere_ = 0;  // the number of this thread's capture, if it is not `capture_`

  SmallVector<OpenAccess, 64> accesses_;  // begun, and to be ended once their tasks are queued
  std::unique_ptr<Batch> batch_;
  SmallVector<RefPtr<Storage>, 8> kept_for_batch_;

  std::optional<RangeReport> check_;
  bool is_checked_ = false;  // whether a task before the next has had `check_`
  uint64_t open_check_ = 0;  // its number in Checks, if it is there
  CheckList doubts_;         // of all that the tasks have read
};

}  // namespace weft::impl
