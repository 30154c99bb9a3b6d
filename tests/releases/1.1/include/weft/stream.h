/** @file
 *  Streams and events.
 *
 *  Every array belongs to a stream. A call is queued on the stream of its destination, else of its
 *  first operand that has one. Weft orders calls on different streams that share memory. Events,
 *  queries and waits first start the stream's pending work (fusion.h). The CPU device has no queue:
 *  it finishes the work that a call starts.
 */
#ifndef WEFT_STREAM_H
#define WEFT_STREAM_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Options of WeftStream_Create(). */
typedef struct WeftStreamOptions {
  uint64_t struct_size; /**< `sizeof(WeftStreamOptions)`. */
  int64_t priority; /**< Higher runs sooner. Clamped to the device's range, which starts at 0. */
} WeftStreamOptions;

/** Makes a stream that does not synchronise with CUDA's legacy default stream.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_Create(const WeftDevice* device,
                                                    const WeftStreamOptions* options,
                                                    WeftStream** out);

/** Lets Weft queue work on the caller's `CUstream`, which must be of the device's primary context.
 *  NULL is the legacy default stream, and the only value for the CPU; the per-thread stream is
 *  refused. `native` must live until `release(context)` runs, once, after the last array on the
 *  stream is released and its work is done. `release` may be NULL, and does not run on failure.
 *  Call WeftStream_Flush() before you wait on `native` or record an event on it.
 *  @ownership Release `out`. `native` stays the caller's, to destroy once `release` has run.
 *  @errors The usual.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_Wrap(const WeftDevice* device, void* native,
                                                  void (*release)(void*), void* context,
                                                  WeftStream** out);

/** Adds a reference.
 *  @ownership Release `stream` once more. @errors None. @waits No. */
WEFT_API void WeftStream_Retain(const WeftStream* stream);

/** Drops a reference. Queued work still runs, and arrays keep their stream alive.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftStream_Release(const WeftStream* stream);

/** The stream's device.
 *  @ownership Borrowed from `stream`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftDevice* WeftStream_GetDevice(const WeftStream* stream);

/** The `CUstream` behind a GPU stream; NULL for the CPU. Pending work is queued on it first. If
 *  that fails it stays pending, and WeftStream_Flush() reports why.
 *  @ownership Borrowed from `stream`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API void* WeftStream_GetNative(const WeftStream* stream);

/** Waits for everything queued on the stream.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from the stream's earlier work.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_Synchronize(const WeftStream* stream);

/** Stores 1 if everything queued on the stream has finished, else 0.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_Query(const WeftStream* stream, int32_t* done);

/** Holds the stream's later work until the event, which may be of any device, has happened.
 *  @ownership Unchanged. @errors The usual. @waits Only on a stream of the CPU. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_WaitEvent(const WeftStream* stream,
                                                       const WeftEvent* event);

/** Makes an event that happens when the work now queued on the stream has finished.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftEvent_Record(const WeftStream* stream, WeftEvent** out);

/** Adds a reference.
 *  @ownership Release `event` once more. @errors None. @waits No. */
WEFT_API void WeftEvent_Retain(const WeftEvent* event);

/** Drops a reference.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftEvent_Release(const WeftEvent* event);

/** Stores 1 if the event has happened, else 0.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftEvent_Query(const WeftEvent* event, int32_t* done);

/** Waits for the event.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from work on an event's stream.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftEvent_Synchronize(const WeftEvent* event);

/** Waits for two events of one device, and stores the seconds from `start` to `end`.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from work on an event's stream.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftEvent_GetElapsed(const WeftEvent* start, const WeftEvent* end,
                                                       double* seconds);

WEFT_END_DECLS

#endif
