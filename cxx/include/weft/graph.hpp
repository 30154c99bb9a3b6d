/** @file
 *  Capturing a stream's calls once and replaying them cheaply.
 */
#pragma once

#include <weft/graph.h>

#include <utility>
#include <weft/handle.hpp>
#include <weft/stream.hpp>

namespace weft {

/** Captured calls, ready to replay. It keeps alive all the memory that they use. */
class Graph : public Handle<Graph, WeftGraph, WeftGraph_Retain, WeftGraph_Release> {
 public:
  /** Queues the recorded work on the stream that captured it. */
  void launch() const { check(WeftGraph_Launch(get(), nullptr)); }

  /** Queues the recorded work on another stream of the graph's device. */
  void launch(StreamRef on) const {
    if (on.get() == nullptr) {
      detail::refuse("weft::Graph::launch: the stream is an empty handle");
    }
    check(WeftGraph_Launch(get(), on.get()));
  }

  /** The stream that captured the graph. */
  [[nodiscard]] Stream stream() const noexcept {
    return Stream::retain(WeftGraph_GetStream(get()));
  }
};

/** Records a stream's calls until end(). Leaving its scope first, as an exception does, drops the
 *  recording and makes the stream usable again. WeftStream_BeginCapture() has the rules. */
class Capture {
 public:
  /** Begins to record a stream, which cannot be a default stream. */
  explicit Capture(Stream stream) : stream_(std::move(stream)) {
    check(WeftStream_BeginCapture(stream_.get()));
  }

  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  Capture& operator=(Capture&&) = delete;

  /** Takes over a capture. */
  Capture(Capture&&) noexcept = default;

  ~Capture() {
    if (stream_.has_value()) {
      WeftError_Release(WeftStream_AbortCapture(stream_.get()));
    }
  }

  /** Stops recording and gives the graph. */
  [[nodiscard]] Graph end() { return Graph::from_call(WeftStream_EndCapture, take_stream().get()); }

  /** Stops recording and drops what was recorded. */
  void abort() { check(WeftStream_AbortCapture(take_stream().get())); }

 private:
  Stream take_stream() {
    if (!stream_.has_value()) {
      detail::refuse("weft::Capture: the capture has already ended");
    }
    return std::move(stream_);
  }

  Stream stream_;
};

/** The graph of what `calls()` queues on a stream.
 *  @code
 *  auto step = weft::capture(stream, [&] { x += dt * v; });
 *  step.launch();
 *  @endcode */
template <class Calls>
Graph capture(const Stream& stream, Calls&& calls) {
  Capture recording(stream);
  std::forward<Calls>(calls)();
  return recording.end();
}

}  // namespace weft
