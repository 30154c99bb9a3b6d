#include "capi/runtime/submission.hpp"

#include "capi/runtime/graph.hpp"

namespace weft::impl {

Submission::Submission(Stream& stream) : stream_(stream) {
  if (stream.is_capturing()) {
    capture_lock_ = std::unique_lock(stream.capture_mutex_);
    capture_ = stream.capture_.get();
  }
}

Submission::Submission(Stream& stream, std::string_view what) : stream_(stream) {
  stream.refuse_if_capturing(what);
}

Submission::~Submission() {
  for (const OpenAccess& open : accesses_) {
    open.storage->end_access(stream_, open.access);
  }
}

void Submission::touches(Storage& storage, Access access) {
  storage.check_available(stream_);
  if (capture_ != nullptr) {
    capture_->use(storage, access);
    return;
  }
  if (storage.begin_access(stream_, access)) {
    accesses_.push_back({&storage, access});
  }
}

Executor& Submission::executor() const {
  return capture_ != nullptr ? capture_->executor() : stream_.queue().executor();
}

void Submission::keep_for_replay(std::shared_ptr<const void> object) const {
  if (capture_ != nullptr) {
    capture_->keep(std::move(object));
  }
}

}  // namespace weft::impl
