/** @file
 *  Sharing memory with other array libraries through DLPack, with no copy.
 *
 *  The two structs are those of `<dlpack/dlpack.h>`, which is needed only to look inside them.
 */
#ifndef WEFT_DLPACK_H
#define WEFT_DLPACK_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

/** A tensor of DLPack 1. */
struct DLManagedTensorVersioned;

/** A tensor of DLPack before version 1, which has no version and no flags. */
struct DLManagedTensor;

/** Values of `consumer_stream` that are not a `CUstream`. They are the Python protocol's. */
enum {
  WEFT_DLPACK_NO_STREAM = -1,       /**< No stream is ordered. The only value for a CPU array. */
  WEFT_DLPACK_LEGACY_STREAM = 1,    /**< CUDA's legacy default stream. */
  WEFT_DLPACK_PER_THREAD_STREAM = 2 /**< The calling thread's per-thread default stream. */
};

/** An array over a tensor's memory, belonging to `stream`. The producer must have ordered its work
 *  before that stream. A CPU tensor needs a CPU stream and a CUDA tensor a stream of its GPU;
 *  CUDA host and managed memory suit either. The array is read-only if the tensor's flags say so
 *  or its elements may share an address. Data must be aligned to the item size.
 *  @ownership Release `out`. On success the tensor is Weft's, and its deleter runs as that of
 *    WeftArray_Wrap() does. On failure it is still the caller's.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for a major version other than 1, or a kind of
 *    device or a dtype that Weft lacks.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FromDLPack(const WeftStream* stream,
                                                       struct DLManagedTensorVersioned* tensor,
                                                       WeftArray** out);

/** As WeftArray_FromDLPack(), for the older struct, which cannot say that it is read-only.
 *  @ownership Release `out`. The tensor is Weft's on success, and the caller's on failure.
 *  @errors The usual; `WEFT_ERROR_UNSUPPORTED` for a kind of device or a dtype that Weft lacks.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_FromDLPackLegacy(const WeftStream* stream,
                                                             struct DLManagedTensor* tensor,
                                                             WeftArray** out);

/** A tensor of version 1.0 over the array's memory. `consumer_stream` is a `WEFT_DLPACK_` constant
 *  or a `CUstream` of the GPU's primary context, never 0; its later work follows Weft's work so
 *  far on the array. Neither that stream nor the array's may be capturing. A pinned array is given
 *  as a CPU tensor.
 *
 *  Weft's work on the memory after the deleter, and its reuse, follow the work that the consumer's
 *  stream had by then. That stream may be destroyed first.
 *  @ownership Call the deleter of `out` once, on any thread, but not in a CUDA host function. The
 *    tensor keeps the memory alive until then.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Only for a check of indices (index.h), and for copies that touch a pinned array. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ToDLPack(const WeftArray* array,
                                                     int64_t consumer_stream,
                                                     struct DLManagedTensorVersioned** out);

/** As WeftArray_ToDLPack(), for the older struct. It cannot say that memory is read-only, so such
 *  an array is refused.
 *  @ownership Call the deleter of `out` once.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` from an earlier bad index.
 *  @waits Only for a check of indices, and if the array is pinned. */
WEFT_API WEFT_MUST_USE WeftError* WeftArray_ToDLPackLegacy(const WeftArray* array,
                                                           int64_t consumer_stream,
                                                           struct DLManagedTensor** out);

WEFT_END_DECLS

#endif
