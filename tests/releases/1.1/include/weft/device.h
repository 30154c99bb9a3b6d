/** @file
 *  Devices, their properties and their memory pools.
 */
#ifndef WEFT_DEVICE_H
#define WEFT_DEVICE_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** What a device is: one of the `WEFT_DEVICE_KIND_` constants. */
typedef int32_t WeftDeviceKind;

enum { WEFT_DEVICE_KIND_CPU = 1, WEFT_DEVICE_KIND_CUDA = 2 };

/** The number of device kinds; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftDeviceKind_GetCount(void);

/** "cpu" or "cuda", or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftDeviceKind_GetName(WeftDeviceKind kind);

/** Opens the device that `selector` names: "cpu", "cuda" or "cuda:1". NULL reads the environment
 *  variable `WEFT_DEVICE`, else takes the first usable GPU, else the CPU. Each device exists once,
 *  so handles to it compare equal.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_NO_DEVICE`, with the reason, if the GPU asked for cannot be used.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_Open(const char* selector, WeftDevice** out);

/** The number of devices: the CPU, and each GPU that the driver shows.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftDevice_GetCount(void);

/** Opens a device by its place in that list: 0 is the CPU, 1 is "cuda:0", and so on.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_NO_DEVICE`, with the reason, if the GPU asked for cannot be used.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_OpenAt(int32_t index, WeftDevice** out);

/** Adds a reference.
 *  @ownership Release `device` once more. @errors None. @waits No. */
WEFT_API void WeftDevice_Retain(const WeftDevice* device);

/** Drops a reference. The device itself lives until the process exits.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftDevice_Release(const WeftDevice* device);

/** @name Properties
 *  @{ */

/** Whether this is the CPU or a GPU.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API WeftDeviceKind WeftDevice_GetKind(const WeftDevice* device);

/** The device's number among those of its kind.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftDevice_GetOrdinal(const WeftDevice* device);

/** The selector that opens this device: "cpu" or, say, "cuda:0".
 *  @ownership Borrowed from `device`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftDevice_GetSelector(const WeftDevice* device);

/** The maker's name for the device.
 *  @ownership Borrowed from `device`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftDevice_GetName(const WeftDevice* device);

/** A GPU's UUID as `nvidia-smi -L` prints it; empty for the CPU.
 *  @ownership Borrowed from `device`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const char* WeftDevice_GetUuid(const WeftDevice* device);

/** Bytes of memory. GPU: its total. CPU: the machine's RAM, capped by the control group.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftDevice_GetGlobalMemSize(const WeftDevice* device);

/** Bytes of local memory. GPU: the most shared memory one block can have. CPU: L1 data cache.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftDevice_GetLocalMemSize(const WeftDevice* device);

/** Bytes in the last level of cache.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftDevice_GetCacheSize(const WeftDevice* device);

/** GPU: multiprocessors. CPU: the threads Weft uses, which `WEFT_NUM_THREADS` sets.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftDevice_GetComputeUnits(const WeftDevice* device);

/** A GPU's compute capability as major * 10 + minor, such as 90; 0 for the CPU.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftDevice_GetComputeCapability(const WeftDevice* device);

/** Threads in a warp; 1 for the CPU.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftDevice_GetWarpSize(const WeftDevice* device);

/** The most threads in one block; 1 for the CPU.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftDevice_GetMaxBlockSize(const WeftDevice* device);

/** The largest block along x, y and z: three values, all 1 for the CPU.
 *  @ownership Borrowed from `device`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const int64_t* WeftDevice_GetMaxBlockShape(const WeftDevice* device);

/** The largest grid along x, y and z: three values, all 1 for the CPU.
 *  @ownership Borrowed from `device`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const int64_t* WeftDevice_GetMaxGridShape(const WeftDevice* device);

/** The stream that the device is born with. It is not CUDA's legacy default stream.
 *  @ownership Borrowed from `device`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftStream* WeftDevice_GetDefaultStream(const WeftDevice* device);

/** @} */

/** Waits for the work on all of Weft's streams of this device, and runs the deleters that were
 *  waiting for it.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from earlier work on any of those streams.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_Synchronize(const WeftDevice* device);

/** @name Memory
 *  All but WeftDevice_GetPoolLimit() first start the device's pending work (fusion.h). Work that
 *  fails stays pending, and is not reported here.
 *  @{ */

/** Bytes that the system could still give to this or any other process.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_GetFreeMemSize(const WeftDevice* device,
                                                            uint64_t* out);

/** The pool's bytes: `in_use` by arrays and scratch, `held` from the system (which includes those
 *  in use), and the `peak` of those in use. Any of the three may be NULL.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_GetPoolStats(const WeftDevice* device,
                                                          uint64_t* in_use, uint64_t* held,
                                                          uint64_t* peak);

/** Starts the peak again from the bytes now in use.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_ResetPoolPeak(const WeftDevice* device);

/** Makes any allocation fail that would put more than `nbytes` in use. `UINT64_MAX`, the starting
 *  value, is no limit. Arrays that exist are not affected.
 *  @ownership Unchanged. @errors The usual. @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_SetPoolLimit(const WeftDevice* device,
                                                          uint64_t nbytes);

/** The limit last set.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API uint64_t WeftDevice_GetPoolLimit(const WeftDevice* device);

/** Waits for the device, then gives the pool's unused memory back to the system.
 *  @ownership Unchanged. @errors The usual. @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftDevice_TrimPool(const WeftDevice* device);

/** @} */

WEFT_END_DECLS

#endif
