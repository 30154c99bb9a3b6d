// What the operations of a communicator are made of.
#pragma once

#include <exception>

#include "capi/runtime/array.hpp"
#include "capi/runtime/comm.hpp"

namespace weft::impl {

// One call. Its checks and its arrays come before its first run(), so that a call that fails there
// can be made again. A later failure ends the communicator, whose ranks are no longer in step.
class CommCall {
 public:
  // One of the arrays may be null.
  CommCall(const Comm& comm, const Array* x, const Array* into);
  CommCall(const CommCall&) = delete;
  CommCall& operator=(const CommCall&) = delete;
  ~CommCall();

  [[nodiscard]] Stream& stream() const { return stream_; }

  // `x` or a row-major copy of it, on the call's stream.
  [[nodiscard]] Array packed(const Array& x) const;

  enum class InPlace : uint8_t { never, allowed };

  // Checks the destination, and gives a row-major array for the result: the destination if it can.
  // `source` is what is read while the result is written, or null.
  [[nodiscard]] Array landing(DType dtype, const Dims& shape, const Array* source,
                              InPlace in_place = InPlace::never) const;

  // Queues a task that reads `source` and writes `target`. Either may be null.
  void run(CommTask::Pattern pattern, const Array* source, const Array* target) const;

  // Moves the result from its landing to the destination, if they differ, and returns it.
  Array deliver(const Array& landed) const;

 private:
  // While the CPU waits for other ranks, other threads may use the caller's arrays.
  [[nodiscard]] bool gives_up_turn() const { return stream_.device().is_host(); }

  const Comm& comm_;
  const Array* into_;
  Stream& stream_;
  std::unique_lock<std::mutex> turn_;
  int exceptions_before_ = std::uncaught_exceptions();
  mutable bool has_sent_ = false;
  // The caller holds a captured call's new result during replays, so that cannot be its landing.
  mutable Array replayed_result_;
};

// The bytes of a row-major array.
inline Block block_of(const Array& array) {
  return {array.data(), array.nbytes()};
}

// Adds a row-major array to a list of messages, unless it is empty, which both ends then know.
void add_message(std::vector<CommTask::Message>& messages, int peer, const Array& array);

Dims with_first_axis(int64_t extent, const Dims& shape);

}  // namespace weft::impl
