#pragma once

#include <memory>
#include <mutex>

#include "capi/runtime/storage.hpp"

namespace weft::impl {

// The queuing of one task on a stream: declare the memory that it touches, then give it to the
// executor. This orders it against other streams or, if the stream is capturing, records it.
// Submissions do not nest, and the storage must outlive them.
class Submission {
 public:
  // Work that may be captured.
  explicit Submission(Stream& stream);
  // Work that may not; `what` is as for Stream::refuse_if_capturing.
  Submission(Stream& stream, std::string_view what);
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission();

  void touches(Storage& storage, Access access);
  [[nodiscard]] Executor& executor() const;

  [[nodiscard]] bool is_captured() const { return capture_ != nullptr; }
  // Has the graph, if the task is captured, keep `object` alive.
  void keep_for_replay(std::shared_ptr<const void> object) const;

 private:
  struct OpenAccess {
    Storage* storage;
    Access access;
  };

  Stream& stream_;
  std::unique_lock<std::mutex> capture_lock_;
  Capture* capture_ = nullptr;
  SmallVector<OpenAccess, 128> accesses_;
};

}  // namespace weft::impl
