#include "capi/entry/arguments.hpp"
#include "capi/fusion/deferring.hpp"

using namespace weft::impl;

namespace {

// A stream that is not capturing, with its pending work queued. `what` is as for
// Stream::refuse_if_capturing.
const Stream& started_stream(const WeftStream* stream, std::string_view what) {
  const Stream& known = checked(stream, "stream");
  known.refuse_if_capturing(what);
  fusion::start_work(known);
  return known;
}

}  // namespace

WeftError* WeftStream_Create(const WeftDevice* device, const WeftStreamOptions* options,
                             WeftStream** out) {
  return returning(__func__, out, [&] {
    Device& owner = checked(device, "device");
    return RefPtr<Stream>::make(owner,
                                owner.backend().make_queue(options_argument(options).priority));
  });
}

WeftError* WeftStream_Wrap(const WeftDevice* device, void* native, void (*release)(void*),
                           void* context, WeftStream** out) {
  return returning(__func__, out, [&] {
    Device& owner = checked(device, "device");
    return RefPtr<Stream>::make(owner, owner.backend().wrap_queue(native),
                                callback_argument(release, context));
  });
}

void WeftStream_Retain(const WeftStream* stream) {
  retain(stream);
}

void WeftStream_Release(const WeftStream* stream) {
  // Nobody could end this capture, and its pending work must not keep it open.
  if (const Stream* known = peek(stream);
      known != nullptr && known->is_capturing() &&
      known->reference_count() == 1 + fusion::references_to(*known)) {
    fusion::drop_captured_work(*known);
  }
  release(stream);
}

const WeftDevice* WeftStream_GetDevice(const WeftStream* stream) {
  return fact(stream,
              [](const Stream& known) { return handle_of<const WeftDevice>(&known.device()); });
}

void* WeftStream_GetNative(const WeftStream* stream) {
  return fact(stream, [](const Stream& known) {
    // Work that fails stays pending, for the call that needs it to report.
    WeftError_Release(guarded("WeftStream_GetNative", [&] { fusion::start_work(known); }));
    return known.queue().native();
  });
}

WeftError* WeftStream_Synchronize(const WeftStream* stream) {
  return guarded(__func__, [&] {
    const Stream& awaited = started_stream(stream, "a wait");
    awaited.synchronize_by([&] { awaited.queue().synchronize(); });
  });
}

WeftError* WeftStream_Query(const WeftStream* stream, int32_t* done) {
  return returning(
      __func__, done, [&] { return started_stream(stream, "a query").queue().idle(); }, "done");
}

WeftError* WeftStream_WaitEvent(const WeftStream* stream, const WeftEvent* event) {
  return guarded(__func__, [&] {
    started_stream(stream, "a wait for an event")
        .queue()
        .wait_for(checked(event, "event").marker());
  });
}

WeftError* WeftEvent_Record(const WeftStream* stream, WeftEvent** out) {
  return returning(__func__, out,
                   [&] { return RefPtr<Event>::make(started_stream(stream, "an event")); });
}

void WeftEvent_Retain(const WeftEvent* event) {
  retain(event);
}

void WeftEvent_Release(const WeftEvent* event) {
  release(event);
}

WeftError* WeftEvent_Query(const WeftEvent* event, int32_t* done) {
  return returning(
      __func__, done, [&] { return checked(event, "event").marker().reached(); }, "done");
}

WeftError* WeftEvent_Synchronize(const WeftEvent* event) {
  return guarded(__func__, [&] { checked(event, "event").synchronize(); });
}

WeftError* WeftEvent_GetElapsed(const WeftEvent* start, const WeftEvent* end, double* seconds) {
  return returning(
      __func__, seconds, [&] { return checked(end, "end").seconds_since(checked(start, "start")); },
      "seconds");
}
