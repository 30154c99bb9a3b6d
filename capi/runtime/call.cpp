#include "capi/runtime/call.hpp"

#include <algorithm>

#include "capi/runtime/blocks.hpp"
#include "capi/runtime/graph.hpp"
#include "kernels/support/process.hpp"

namespace weft::impl {

void Call::stop_deferring() {
  if (std::exchange(may_defer_, false)) {
    for (const Claim& claim : claims_) {
      claim.storage->settle(claim.access);
    }
  }
}

void Call::note_captured_operands(Stream& stream) {
  const std::scoped_lock lock(stream.capture_mutex_);
  Capture* capture = stream.capture_.get();
  if (capture == nullptr) {
    return;
  }
  refuse_to_escape(capture);
  for (const Claim& claim : claims_) {
    if (claim.storage->is_allocated()) {
      capture->use(*claim.storage, claim.access,
                   claim.access == Access::write ? claim.bytes() : Block());
    }
  }
}

void Call::enter(Stream& stream) {
  if (stream_ == &stream) {
    return;
  }
  if (batch_) {
    release_batch();
  }
  stream_ = &stream;
  capture_lock_ = {};
  capture_ = nullptr;
  if (joins_capture_ && stream.is_capturing()) {
    capture_lock_ = std::unique_lock(stream.capture_mutex_);
    capture_ = stream.capture_.get();
  }
  if (is_catching_up_) {
    return;
  }
  capture_elsewhere_ = capture_ == nullptr ? Capture::begun_by_this_thread() : 0;
  if (capture_ != nullptr || (capture_elsewhere_ != 0 && !is_allowed_beside_capture_)) {
    refuse_to_escape(capture_);
  }
}

// Beside its capture, a thread may only make arrays that the graph takes as constants.
void Call::refuse_to_escape(const Capture* capture) const {
  for (const Claim& claim : claims_) {
    if (capture == nullptr && !claim.storage->was_made_beside(capture_elsewhere_)) {
      refuse("this thread is capturing another stream, so this call would run once and never be ",
             "replayed; bring its arrays to the capturing stream with WeftArray_OnStream, or make ",
             "the call outside the capture");
    }
    if (capture != nullptr && claim.access == Access::write &&
        claim.storage->was_filled_beside(capture->number())) {
      refuse("a destination was filled on another stream during this capture, so no replay would ",
             "fill it again; make it on the capturing stream, or before the capture");
    }
  }
}

void Call::compile_together(const std::function<void()>& queue_tasks) {
  if (compiles_together_ || !destinations_.empty()) {
    queue_tasks();
    return;
  }
  compiles_together_ = true;
  try {
    queue_tasks();
  } catch (const Error& error) {
    compiles_together_ = false;
    if (error.code() != ErrorCode::out_of_memory || !batch_) {
      throw;
    }
    // Tasks that wait keep their temporaries, and so may need more memory than they do in turn.
    end_batch();
    queue_tasks();
  }
  compiles_together_ = false;
  if (batch_) {
    release_batch();
  }
}

RangeReport Call::check_on(Stream& stream, const char* complaint) {
  take_turn();
  enter(stream);
  if (!check_ && capture_ != nullptr) {
    check_ = capture_->open_check();
  } else if (!check_ && !stream.device().is_host()) {
    const std::optional<uint64_t> caller =
        stream.has_flag(FusionFlag::shared_threads) ? std::nullopt : std::optional(thread_serial());
    check_ = Checks::open(stream.timeline(), caller, doubts_);
    open_check_ = check_->ticket;
  }
  RangeReport report = check_.value_or(RangeReport());
  report.complaint = complaint;
  return report;
}

Block Call::part_of(const Storage& storage, Access access) const {
  // Looking through a long list for each of its items would take quadratic time.
  if (claims_.size() > Turn::k_few_claims) {
    return storage.block();
  }
  std::optional<Block> part;
  for (const Claim& claim : claims_) {
    if (claim.storage == &storage && claim.access >= access) {
      part = hull(part.value_or(Block()), claim.bytes());
    }
  }
  return part.value_or(storage.block());
}

// Operands outlive the call anyway, and a few are quicker to look through than to count.
void Call::keep_for_batch(Storage& storage) {
  constexpr int k_few = 8;
  const std::span first_few(claims_.begin(), std::min(claims_.size(), k_few));
  if (std::ranges::find(first_few, &storage, &Claim::storage) == first_few.end()) {
    kept_for_batch_.push_back(RefPtr(storage));
  }
}

void Call::release_batch() {
  batch_->commit();
  end_batch();
}

void Call::end_batch() noexcept {
  batch_.reset();
  end_accesses();
  kept_for_batch_.truncate(0);
}

void Call::end_accesses() noexcept {
  for (const OpenAccess& open : accesses_) {
    open.storage->end_access(*stream_, open.access);
  }
  accesses_.truncate(0);
}

void Call::finish() noexcept {
  batch_.reset();
  end_accesses();
  if (open_check_ != 0) {
    Checks::mark_queued(open_check_, !is_committed_);
  }
}

}  // namespace weft::impl
