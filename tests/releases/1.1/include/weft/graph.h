/** @file
 *  Capturing a stream's calls once and replaying them cheaply, on any device.
 */
#ifndef WEFT_GRAPH_H
#define WEFT_GRAPH_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** From now on, Weft calls queued on the stream from any thread are recorded and not run.
 *
 *  Default streams refuse capture; WeftArray_OnStream() brings arrays to a stream that takes it.
 *  New results get their memory by the capture's end, and their values when the graph is launched.
 *  Scalars are recorded by value: keep what changes between replays in 0-d arrays.
 *
 *  These are refused, and leave the capture valid: calls that wait or read host data, events,
 *  WeftArray_BeginAccess(), and any call on another stream that touches memory the capture has
 *  used. Work queued directly on the native stream is not recorded.
 *
 *  Until the capture ends, the thread that began it is also refused calls on other streams that use
 *  an older array, since they would run once and never be replayed. It may still read such arrays,
 *  and make new ones for the recorded calls to read as constants.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_BeginCapture(const WeftStream* stream);

/** Ends the capture, on any thread, and gives the graph. It ends even if the graph cannot be made.
 *  Releasing the stream and all its arrays aborts it.
 *  @ownership Release `out`, which keeps the recorded arrays and modules alive.
 *  @errors The usual.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_EndCapture(const WeftStream* stream, WeftGraph** out);

/** Ends the capture and drops what it recorded. Does nothing if the stream is not capturing.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_AbortCapture(const WeftStream* stream);

/** 1 while the stream is capturing, else 0.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftStream_IsCapturing(const WeftStream* stream);

/** Queues the recorded work on a stream of the graph's device; NULL is the stream that captured it.
 *  Like any call, it is ordered against other work on its arrays. It cannot be captured itself.
 *  A bad index stops the recorded call that meets it, and no other.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index, now or later (index.h).
 *  @waits Only for a check of indices, if the graph holds calls on a communicator. */
WEFT_API WEFT_MUST_USE WeftError* WeftGraph_Launch(const WeftGraph* graph,
                                                   const WeftStream* stream);

/** The stream that captured the graph.
 *  @ownership Borrowed from `graph`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftStream* WeftGraph_GetStream(const WeftGraph* graph);

/** Adds a reference.
 *  @ownership Release `graph` once more. @errors None. @waits No. */
WEFT_API void WeftGraph_Retain(const WeftGraph* graph);

/** Drops a reference. A graph keeps alive all the memory that its calls use.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftGraph_Release(const WeftGraph* graph);

WEFT_END_DECLS

#endif
