/** @file
 *  Giving the program a chance to free memory before Weft reports that there is none.
 */
#ifndef WEFT_PRESSURE_H
#define WEFT_PRESSURE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** Has `callback` called with `context` whenever a call runs out of memory, on any device or on the
 *  host, for as long as the hook lives. A language with a garbage collector collects in it, and a
 *  framework gives back its cache.
 *
 *  The failed call first changes nothing and lets go of all that it holds. Then every hook's
 *  callback runs once on that call's thread, oldest first, and the call is made once more. Calls
 *  that only make a view report the error without callbacks, as do the few that cannot be made
 *  twice: WeftStream_EndCapture(), WeftStream_EndFusion(), WeftComm_Create(), a call or graph that
 *  has sent to other ranks, and a graph that fails half way on a CPU whose pool has no limit.
 *
 *  A callback may call Weft, and those calls run no callbacks. It must return, and may be running
 *  on several threads at once. `deleter`, unless it is NULL, is called with `context` once the hook
 *  is released and no callback of it is running; if this call fails, or during `exit`, it is not.
 *  @ownership Release `out`. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftPressureHook_Create(void (*callback)(void*),
                                                          void (*deleter)(void*), void* context,
                                                          WeftPressureHook** out);

/** Adds a reference.
 *  @ownership Release `hook` once more. @errors None. @waits No. */
WEFT_API void WeftPressureHook_Retain(const WeftPressureHook* hook);

/** Drops a reference. After the last, only calls that have failed already may run the callback.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftPressureHook_Release(const WeftPressureHook* hook);

WEFT_END_DECLS

#endif
