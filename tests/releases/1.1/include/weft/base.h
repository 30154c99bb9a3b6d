/** @file
 *  The handle types, and the rules that hold for every function.
 *
 *  Each function's comment ends with three statements, which build on these rules:
 *
 *  - **Ownership.** Arguments are borrowed. A handle stored through an out-parameter is the
 *    caller's, to pass to its `_Release`. What a getter returns is *borrowed*, and lives as long as
 *    its argument, or is *static*. *Unchanged* means that nothing changes hands.
 *  - **Errors.** A function that can fail returns NULL on success and otherwise an error that the
 *    caller releases. Its out-parameters are then NULL or 0, and no data has changed, unless a
 *    device or a communicator (comm.h) is lost. A *bad handle* is NULL or of another type.
 *    *The usual* errors are:
 *    - `WEFT_ERROR_INVALID_ARGUMENT`, `WEFT_ERROR_OUT_OF_MEMORY` and `WEFT_ERROR_INTERNAL`;
 *    - on a GPU, `WEFT_ERROR_DEVICE_LOST` after a fault or a reset, and `WEFT_ERROR_NO_DEVICE`
 *      after a `fork`;
 *    - from a call that computes on a GPU, `WEFT_ERROR_UNSUPPORTED` or `WEFT_ERROR_COMPILE` if its
 *      kernel cannot be made, as when NVRTC is missing.
 *  - **Waits** says whether the call blocks for work queued on a GPU, or for other ranks. One that
 *    waits for a stream is refused while that stream is capturing. Two rare events can make any
 *    call wait: loading a kernel at its first use, and running out of memory. The CPU device
 *    finishes the work that a call starts.
 *
 *  And for all functions:
 *
 *  - **Pending work.** Some calls leave their work, and its errors, to the call that needs the
 *    result; see fusion.h.
 *  - **Threads.** Any call may run at the same time as any other. Two that touch the same
 *    memory, where one writes, take turns. `_Retain` and `_Release` accept NULL and run on any
 *    thread.
 *  - **The calling thread** needs no more than 64 KiB of stack. Its floating-point mode changes no
 *    result, and its mode and flags are left as they were. Callbacks run in that mode.
 *  - **Options** are structs that start with their own size. NULL, or zero in a field, means the
 *    default.
 *  - **Axes** may be negative, and then count from the end.
 *  - **Enumerations** are `int32_t`, and each has a `_GetCount` and a `_GetName`. Their values run
 *    from 1 to the count; only those of #WeftSide start at 0.
 *  - **Parameters** come in this order: what the call acts on, the axis, other settings, flags or
 *    options, and the results. A list is followed by its length. An `Into` form has a destination
 *    in the place of each result, and leaves out a stream, dtype, shape or length that it gives.
 */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#include <stdint.h>

#if defined(__GNUC__)
#define WEFT_API __attribute__((visibility("default")))
#define WEFT_MUST_USE __attribute__((warn_unused_result))
#else
#define WEFT_API
#define WEFT_MUST_USE
#endif

#ifdef __cplusplus
#define WEFT_BEGIN_DECLS extern "C" {
#define WEFT_END_DECLS }
#else
#define WEFT_BEGIN_DECLS
#define WEFT_END_DECLS
#endif

/** In the place of `naxes`, stands for every axis; `axes` is then not read. */
enum { WEFT_ALL_AXES = -1 };

typedef struct WeftArchive WeftArchive; /**< An open file of named arrays. */
typedef struct WeftArray WeftArray;     /**< A strided view of memory on a device, or a scalar. */
typedef struct WeftComm WeftComm;       /**< One rank's end of a communicator. */
typedef struct WeftDevice WeftDevice;   /**< The CPU or one GPU. */
typedef struct WeftError WeftError;     /**< Why a call failed. */
typedef struct WeftEvent WeftEvent;     /**< A point in a stream's work. */
typedef struct WeftExpr WeftExpr;       /**< A parsed formula that runs as one pass. */
typedef struct WeftGraph WeftGraph;     /**< Captured calls, ready to replay. */
typedef struct WeftKernel WeftKernel;   /**< One kernel of a module. */
typedef struct WeftModule WeftModule;   /**< Compiled GPU code of the caller's own. */
typedef struct WeftPressureHook WeftPressureHook; /**< A callback for when memory is short. */
typedef struct WeftRandom WeftRandom;             /**< A generator of random numbers. */
typedef struct WeftStream WeftStream;             /**< A queue of work on one device. */
typedef struct WeftText WeftText;                 /**< A string made by the library. */

#endif
