/** @file
 *  Function attributes for code that the host compiler, nvcc and NVRTC all read.
 */
#pragma once

#ifdef __CUDACC__
/** Marks an inline function for the host and the GPU. */
#define WEFT_HOST_DEVICE __host__ __device__ __forceinline__
/** Marks an inline function for the GPU alone. */
#define WEFT_DEVICE_FUNCTION __device__ __forceinline__
#else
#define WEFT_HOST_DEVICE inline __attribute__((always_inline))
#endif
