/** @file
 *  Fusing calls on memory that is shared with other code.
 */
#pragma once

#include <weft/fusion.h>

#include <utility>
#include <weft/stream.hpp>

namespace weft {

/** While it lives, this thread's calls on the stream may be pending even on shared memory, so the
 *  caller leaves that memory alone. See WeftStream_BeginFusion().
 *  @code
 *  weft::FusionScope scope(stream);
 *  output.assign(weft::tanh(input * scale + shift));
 *  scope.end();
 *  @endcode */
class FusionScope {
 public:
  /** Opens a scope. */
  explicit FusionScope(StreamRef stream) : stream_(Stream::retain(stream.get())) {
    check(WeftStream_BeginFusion(stream_.get()));
  }

  FusionScope(const FusionScope&) = delete;
  FusionScope& operator=(const FusionScope&) = delete;

  /** Ends the scope if it is open. Only end() can report an error, so call it before the memory is
   *  used or freed. */
  ~FusionScope() {
    if (stream_.has_value()) {
      WeftError_Release(WeftStream_EndFusion(stream_.get()));
    }
  }

  /** Ends the scope, and queues its work on shared memory. */
  void end() {
    if (!stream_.has_value()) {
      detail::refuse("weft::FusionScope: the scope has already ended");
    }
    const Stream stream = std::move(stream_);
    check(WeftStream_EndFusion(stream.get()));
  }

 private:
  Stream stream_;
};

}  // namespace weft
