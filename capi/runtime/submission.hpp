#pragma once

#include <memory>

#include "capi/runtime/call.hpp"

namespace weft::impl {

// The queuing of one task on a stream: declare the memory that it touches, then give it to the
// executor. This orders it against other streams or, if the stream is capturing, records it.
// Submissions do not nest, and the storage must outlive them.
class Submission {
 public:
  // Whether the task may be held back with the rest of its call. One that waits, or that others
  // wait for, may not.
  enum class Start : uint8_t { with_call, at_once };

  // Work that may be captured.
  Submission(Stream& stream, Start start);
  // Work that may not, and starts at once; `what` is as for Stream::refuse_if_capturing.
  Submission(Stream& stream, std::string_view what);
  Submission(const Submission&) = delete;
  Submission& operator=(const Submission&) = delete;
  ~Submission();

  void touches(Storage& storage, Access access);
  // As touches(), for memory that may be read even where it is written.
  void reads_and_touches(Storage& storage, Access access);
  // After the last touches(): what the task writes is in doubt if what it reads is.
  void pass_doubts_on();
  // Called once, after the last touches(). It passes the doubts on.
  Executor& executor();

  // In place of executor(), for a communicator's task. On the CPU that waits for other ranks, whose
  // arrays may lie among this call's. So it runs with no turn, and must touch no caller's array.
  void communicate(const CommTask& task);

  [[nodiscard]] bool is_captured() const { return call_.capture_ != nullptr; }
  // Has the graph, if the task is captured, keep `object` alive.
  void keep_for_replay(std::shared_ptr<const void> object) const;

 private:
  void depend_on(Storage& storage);
  [[nodiscard]] bool must_be_held() const;
  void open_batch(Holding holding);

  Call& call_ = Call::current();
  Stream& stream_;
  Start start_;
  SmallVector<Call::OpenAccess, 64> touched_;
};

// Before values leave Weft: waits on `stream` for the checks that they depend on, if any is open,
// and reports one that failed.
void await_checks(Storage& storage, Block part, Stream& stream);

inline void await_checks(const Array& array) {
  await_checks(*array.storage, footprint(array), *array.stream);
}

}  // namespace weft::impl
