/** @file
 *  Streams and events.
 */
#pragma once

#include <weft/device.h>
#include <weft/fusion.h>
#include <weft/graph.h>
#include <weft/stream.h>

#include <chrono>
#include <cstdint>
#include <functional>
#include <utility>
#include <weft/detail/callback.hpp>
#include <weft/device.hpp>
#include <weft/handle.hpp>

namespace weft {

/** A point in a stream's work, made by Stream::record(). */
class Event : public Handle<Event, WeftEvent, WeftEvent_Retain, WeftEvent_Release> {
 public:
  /** Whether the event has happened. */
  [[nodiscard]] bool done() const {
    std::int32_t result = 0;
    check(WeftEvent_Query(get(), &result));
    return result != 0;
  }

  /** Waits for the event. */
  void synchronize() const { check(WeftEvent_Synchronize(get())); }
};

/** Waits for two events of one device, and gives the time from `start` to `end`. */
inline std::chrono::duration<double> elapsed(const Event& start, const Event& end) {
  double seconds = 0;
  check(WeftEvent_GetElapsed(start.get(), end.get(), &seconds));
  return std::chrono::duration<double>(seconds);
}

/** A queue of work on one device. */
class Stream : public Handle<Stream, WeftStream, WeftStream_Retain, WeftStream_Release> {
 public:
  /** A new stream. A higher `priority` runs sooner. */
  static Stream create(const Device& device, std::int64_t priority = 0) {
    WeftStreamOptions options{};
    options.struct_size = sizeof(options);
    options.priority = priority;
    return from_call(WeftStream_Create, device.get(), &options);
  }

  /** Lets Weft queue work on the caller's `CUstream`, which must live until `on_release` runs.
   *  That must not throw, and does not run if this call fails. See WeftStream_Wrap(). */
  static Stream wrap(const Device& device, void* native, std::function<void()> on_release = {}) {
    detail::Callback callback(std::move(on_release));
    Stream stream =
        from_call(WeftStream_Wrap, device.get(), native, callback.function(), callback.context());
    callback.hand_over();
    return stream;
  }

  /** The stream's device. */
  [[nodiscard]] Device device() const noexcept {
    return Device::retain(WeftStream_GetDevice(get()));
  }

  /** The `CUstream` behind a GPU stream; NULL for the CPU. */
  [[nodiscard]] void* native() const noexcept { return WeftStream_GetNative(get()); }

  /** Queues the pending work, with no wait. */
  void flush() const { check(WeftStream_Flush(get())); }

  /** How calls are fused: the `WEFT_FUSION_` flags. */
  [[nodiscard]] std::uint64_t fusion_flags() const noexcept {
    return WeftStream_GetFusionFlags(get());
  }

  /** Sets how later calls are fused. */
  void set_fusion_flags(std::uint64_t flags) const {
    check(WeftStream_SetFusionFlags(get(), flags));
  }

  /** Waits for everything queued. */
  void synchronize() const { check(WeftStream_Synchronize(get())); }

  /** Whether everything queued has finished. */
  [[nodiscard]] bool done() const {
    std::int32_t result = 0;
    check(WeftStream_Query(get(), &result));
    return result != 0;
  }

  /** An event that happens when the work now queued has finished. */
  [[nodiscard]] Event record() const { return Event::from_call(WeftEvent_Record, get()); }

  /** Holds later work until an event of any device has happened. On a CPU stream this waits. */
  void wait(const Event& event) const { check(WeftStream_WaitEvent(get(), event.get())); }

  /** Whether a Capture is recording this stream. */
  [[nodiscard]] bool is_capturing() const noexcept { return WeftStream_IsCapturing(get()) != 0; }

  /** Whether two handles are of one stream. */
  friend bool operator==(const Stream& a, const Stream& b) noexcept { return a.get() == b.get(); }

  /** Whether two handles are of different streams. */
  friend bool operator!=(const Stream& a, const Stream& b) noexcept { return a.get() != b.get(); }
};

inline Stream Device::default_stream() const noexcept {
  return Stream::retain(WeftDevice_GetDefaultStream(get()));
}

/** A parameter that takes a stream, or a device for its default stream. It owns nothing. */
class StreamRef {
 public:
  /** The stream itself. */
  StreamRef(const Stream& stream) noexcept : stream_(stream.get()) {}

  /** The device's default stream. */
  StreamRef(const Device& device) noexcept : stream_(WeftDevice_GetDefaultStream(device.get())) {}

  /** The C handle, borrowed. */
  [[nodiscard]] const WeftStream* get() const noexcept { return stream_; }

 private:
  const WeftStream* stream_;
};

}  // namespace weft
