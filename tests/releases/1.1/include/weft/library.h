/** @file
 *  The optional libraries that Weft opens on first use, and its kernel cache.
 */
#ifndef WEFT_LIBRARY_H
#define WEFT_LIBRARY_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** An optional library: one of the `WEFT_LIBRARY_` constants. */
typedef int32_t WeftLibrary;

enum {
  WEFT_LIBRARY_CUDA_DRIVER = 1, /**< Needed for any use of a GPU. */
  WEFT_LIBRARY_NVRTC = 2,       /**< Compiles GPU kernels at run time. */
  WEFT_LIBRARY_CUBLAS = 3,      /**< Multiplies matrices on a GPU. */
  WEFT_LIBRARY_OPENBLAS = 4,    /**< Multiplies and factors large matrices on the CPU. */
  WEFT_LIBRARY_NCCL = 5,        /**< Connects the GPUs of a WeftComm. */
  WEFT_LIBRARY_CUFFT = 6,       /**< Takes Fourier transforms on a GPU. */
  WEFT_LIBRARY_FFTW = 7,        /**< Takes Fourier transforms on the CPU. */
  WEFT_LIBRARY_CUSOLVER = 8     /**< Factors large matrices on a GPU. */
};

/** The number of optional libraries; they run from 1 to this.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API int32_t WeftLibrary_GetCount(void);

/** A name such as "nvrtc", or NULL for an unknown value.
 *  @ownership Static. @errors None. @waits No. */
WEFT_API const char* WeftLibrary_GetName(WeftLibrary library);

/** Opens a library and describes it: its version and its file.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED`, with the reason, if it cannot be opened.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftLibrary_Describe(WeftLibrary library, WeftText** out);

/** How many GPU modules this process has compiled, and how many it has read from the cache on disk
 *  instead. Either pointer may be NULL.
 *  @ownership Unchanged. @errors None. @waits No. */
WEFT_API void Weft_GetKernelCacheStats(uint64_t* compiled, uint64_t* read_from_disk);

WEFT_END_DECLS

#endif
