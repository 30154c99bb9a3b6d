#include "capi/runtime/submission.hpp"

#include <algorithm>

#include "capi/runtime/graph.hpp"

namespace weft::impl {

Submission::Submission(Stream& stream, Start start) : stream_(stream), start_(start) {
  call_.take_turn();
  call_.enter(stream);
  if (start == Start::at_once && call_.batch_) {
    call_.release_batch();
  }
}

Submission::Submission(Stream& stream, std::string_view what) : Submission(stream, Start::at_once) {
  stream.refuse_if_capturing(what);
}

Submission::~Submission() {
  if (call_.batch_ && !call_.batch_->is_holding()) {
    call_.end_batch();
  } else if (!call_.batch_) {
    call_.end_accesses();
  }
}

void Submission::touches(Storage& storage, Access access) {
  if (!call_.is_catching_up_) {
    storage.check_available(stream_);
  }
  touched_.push_back({&storage, access});
  if (call_.batch_) {
    call_.keep_for_batch(storage);
  }
  if (is_captured()) {
    call_.capture_->use(storage, access,
                        access == Access::write ? call_.part_of(storage, access) : Block());
    return;
  }
  call_.accesses_.reserve(call_.accesses_.size() + 1);
  if (storage.begin_access(stream_, access)) {
    call_.accesses_.push_back({&storage, access});
  }
  if (access == Access::read) {
    depend_on(storage);
  } else if (call_.capture_elsewhere_ != 0) {
    storage.mark_filled_beside();
  }
}

void Submission::reads_and_touches(Storage& storage, Access access) {
  touches(storage, access);
  if (access == Access::write && !is_captured()) {
    depend_on(storage);
  }
}

void Submission::depend_on(Storage& storage) {
  if (!storage.doubts().may_be_open() || call_.is_catching_up_) {
    return;
  }
  const Block part = call_.part_of(storage, Access::read);
  // The host has just waited for the writes, and is about to read.
  if (stream_.device().is_host()) {
    Checks::report(storage.doubts(), part);
  } else {
    Checks::collect(storage.doubts(), part, call_.doubts_);
  }
}

bool Submission::must_be_held() const {
  const auto writes_destination = [&](const Call::OpenAccess& use) {
    return use.access == Access::write && std::ranges::count(call_.destinations_, use.storage) > 0;
  };
  // A recording on the CPU skips the rest of the batch in which a check fails.
  return call_.check_ ? !call_.destinations_.empty()
                      : std::ranges::any_of(touched_, writes_destination);
}

void Submission::open_batch(Holding holding) {
  call_.kept_for_batch_.reserve(touched_.size());
  call_.batch_ = is_captured() ? call_.capture_->make_batch() : stream_.queue().make_batch(holding);
  if (call_.batch_) {
    for (const Call::OpenAccess& use : touched_) {
      call_.keep_for_batch(*use.storage);
    }
  }
}

void Submission::pass_doubts_on() {
  for (const auto& [storage, access] : touched_) {
    if (access == Access::write && !call_.doubts_.empty()) {
      Checks::spread(call_.doubts_, storage->doubts(), call_.part_of(*storage, access));
    }
  }
}

Executor& Submission::executor() {
  pass_doubts_on();
  if (!call_.batch_ && start_ == Start::with_call) {
    if (must_be_held()) {
      open_batch(Holding::all);
    } else if (call_.compiles_together_ && !is_captured()) {
      open_batch(Holding::for_compiles);
    }
  }
  const bool follows_check = std::exchange(call_.is_checked_, call_.check_.has_value());
  if (!call_.batch_) {
    return is_captured() ? call_.capture_->executor() : stream_.queue().executor();
  }
  if (follows_check && !call_.destinations_.empty()) {
    call_.batch_->skip_rest_if_raised(*call_.check_);
  }
  return call_.batch_->executor();
}

void Submission::communicate(const CommTask& task) {
  if (is_captured()) {
    call_.capture_->note_communication();
  }
  if (!stream_.device().is_host()) {
    executor().run(&task);
  } else if (is_captured()) {
    call_.capture_->end_leg(task);
  } else {
    call_.turn_.reset();
    executor().run(&task);
  }
}

void Submission::keep_for_replay(std::shared_ptr<const void> object) const {
  if (is_captured()) {
    call_.capture_->keep(std::move(object));
  }
}

void await_checks(Storage& storage, Block part, Stream& stream) {
  Call::current().take_turn();  // another thread may be queuing a checked write
  if (Checks::are_resolved(storage.doubts(), part)) {
    return;
  }
  Submission(stream, "a wait for a check of indices").touches(storage, Access::read);
  const Checks::Moment before = Checks::now();
  stream.queue().synchronize();
  Checks::close(stream.device(), &stream.timeline(), before);
  Checks::report(storage.doubts(), part);
}

}  // namespace weft::impl
