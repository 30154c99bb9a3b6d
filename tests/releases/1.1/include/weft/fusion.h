/** @file
 *  Control of fusion.
 *
 *  A call of an elementwise op, a cast, a copy, a formula, a fill, a range, a random draw or a
 *  reduction checks its arguments at once, and may leave its result *pending*. Weft joins pending
 *  calls into few kernels when a value is needed: by another kind of operation, by the host, or by
 *  an event, a query or a wait. Results have the same bits as if each call had run alone, so a
 *  program needs nothing from this header.
 *
 *  If pending work runs out of memory or cannot be compiled, the call that needed it reports that.
 *  The work stays pending and the call can be tried again, except that WeftStream_EndCapture()
 *  drops its capture.
 *
 *  Memory is *shared* if the caller can reach it: it is wrapped, imported, exported or pinned, or
 *  WeftArray_GetData() has given it out. A call on shared memory is queued before it returns,
 *  except in a fusion scope or a capture.
 */
#ifndef WEFT_FUSION_H
#define WEFT_FUSION_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Flags of WeftStream_SetFusionFlags(). */
enum {
  /** Each call is queued before it returns. */
  WEFT_FUSION_OFF = 1,
  /** Calls are fused from their first run, though that may wait for the compiler. Otherwise small
   *  ones are fused once they repeat, and any run one by one while their kernel is compiled. */
  WEFT_FUSION_AT_ONCE = 2,
  /** A handle is no sign that its value is wanted, since a garbage collector releases it late. A
   *  value that another call has used is then stored only when it is needed a second time. */
  WEFT_FUSION_COLLECTED_HANDLES = 4,
  /** A thread is no sign of who is calling, since goroutines or other tasks share threads. If a
   *  wait reports a bad index of a call that was made under this flag, the next read of its result
   *  does so too, on any thread (index.h). */
  WEFT_FUSION_SHARED_THREADS = 8
};

/** Replaces the stream's flags, and starts no work. #WEFT_FUSION_OFF holds even in scopes and
 *  captures, and overrides #WEFT_FUSION_AT_ONCE and #WEFT_FUSION_COLLECTED_HANDLES, which apply to
 *  work that is already pending too.
 *
 *  A stream starts with no flag, unless the environment variable `WEFT_FUSION` is `0`, for
 *  #WEFT_FUSION_OFF, or `always`, for #WEFT_FUSION_AT_ONCE. Any other value but `1` is refused.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_SetFusionFlags(const WeftStream* stream,
                                                            uint64_t flags);

/** The stream's `WEFT_FUSION_` flags.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftStream_GetFusionFlags(const WeftStream* stream);

/** Queues the stream's pending work, that of every thread. The CPU device finishes it, and a
 *  capture records it. A value that is better computed where it is used, such as a large broadcast,
 *  stays pending until it is read.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_Flush(const WeftStream* stream);

/** Opens a fusion scope, in which this thread's calls on the stream may be pending even on shared
 *  memory. Until it ends, the caller leaves the memory of those calls alone and keeps it alive,
 *  even if its arrays are released. Scopes nest, and end on the thread that began them.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_BeginFusion(const WeftStream* stream);

/** Closes a fusion scope. The outermost queues the stream's pending calls on shared memory.
 *
 *  It closes even if that fails. Some of the calls may then have run, and the rest stay pending:
 *  leave their memory alone, and alive, until WeftStream_Flush() succeeds.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftStream_EndFusion(const WeftStream* stream);

/** How many kernels Weft has launched or captured on the device in this process, the caller's own
 *  among them. Those of other libraries and of a graph's replays are not counted. The CPU device
 *  counts its passes over the data.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftDevice_GetKernelCount(const WeftDevice* device);

WEFT_END_DECLS

#endif
