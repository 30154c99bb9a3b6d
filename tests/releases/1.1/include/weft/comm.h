/** @file
 *  Communication among ranks, each a process or a thread with a device. GPUs use NCCL. On the CPU
 *  device the ranks are threads of one process.
 *
 *  - **Matching calls.** Every rank makes the same calls in the same order, with the same dtypes,
 *    shapes and settings unless stated. Strides and destinations may differ. No rank can see
 *    another's arguments, so calls that do not match may hang or give wrong values.
 *  - **Streams.** A call is queued on the stream of `into`, else of `x`. It is ordered, and can be
 *    captured, like any other. It may wait for other ranks, as when it first exchanges data with
 *    one, so each rank needs a thread of its own.
 *  - **Arrays** are on the communicator's device. They may be any views, and may overlap.
 *  - **A bad index** that `x` depends on is reported before anything is sent (index.h). One that
 *    a graph meets is reported only by the rank that launched it.
 *  - **A refused call** has sent nothing. The other ranks go on waiting for it, so make it again.
 *  - **A failure** of a peer or of the network, or a timeout, is `WEFT_ERROR_IO`. It ends the
 *    communicator, as does any error after a call has begun to send: its queued calls stop and
 *    leave their results undefined, and later calls fail too. The device stays usable.
 */
#ifndef WEFT_COMM_H
#define WEFT_COMM_H

#include <weft/base.h>
#include <weft/op.h>
#include <weft/reduce.h>

WEFT_BEGIN_DECLS

enum {
  WEFT_COMM_ID_NBYTES = 256, /**< The size of the id that ranks meet by. */
  WEFT_COMM_NO_RANK = -1     /**< For WeftComm_SendRecv(): nothing is sent, or nothing received. */
};

/** Options of a communicator. */
typedef struct WeftCommOptions {
  uint64_t struct_size; /**< `sizeof(WeftCommOptions)`. */
  /** The longest that one `WeftComm` call waits for other ranks. By default there is no limit. */
  double timeout_seconds;
} WeftCommOptions;

/** Writes `WEFT_COMM_ID_NBYTES` bytes to `id`, for one communicator on devices of the kind of
 *  `device`. One rank calls it and passes the bytes to the others, by MPI, a file or any other way.
 *  For a GPU, NCCL starts to listen for them on a network port.
 *  @ownership Unchanged.
 *  @errors The usual; for a GPU, `WEFT_ERROR_UNSUPPORTED` if NCCL is missing, and `WEFT_ERROR_IO`
 *    if it cannot listen.
 *  @waits No. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_GetUniqueId(const WeftDevice* device, void* id,
                                                       uint64_t capacity);

/** Joins as `rank`, from 0 to `size - 1`. No two ranks may share a GPU, and all need the same
 *  version of Weft.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the ranks cannot meet; `WEFT_ERROR_UNSUPPORTED` for a GPU
 *    if NCCL is missing, and for the CPU if another process made the id.
 *  @waits Yes, until every rank has joined. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_Create(const WeftDevice* device, const void* id,
                                                  uint64_t nbytes, int32_t size, int32_t rank,
                                                  const WeftCommOptions* options, WeftComm** out);

/** Adds a reference.
 *  @ownership Release `comm` once more. @errors None. @waits No. */
WEFT_API void WeftComm_Retain(const WeftComm* comm);

/** Drops a reference, without waiting for other ranks. Queued calls and graphs stay valid.
 *  @ownership Takes the caller's reference. @errors None. @waits No. */
WEFT_API void WeftComm_Release(const WeftComm* comm);

/** The caller's rank.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftComm_GetRank(const WeftComm* comm);

/** The number of ranks.
 *  @ownership Unchanged. @errors None; 0 for a bad handle. @waits No. */
WEFT_API int32_t WeftComm_GetSize(const WeftComm* comm);

/** This rank's device.
 *  @ownership Borrowed from `comm`. @errors None; NULL for a bad handle. @waits No. */
WEFT_API const WeftDevice* WeftComm_GetDevice(const WeftComm* comm);

/** Waits as WeftStream_Synchronize() does, but gives `WEFT_ERROR_IO` if the communicator fails or
 *  its timeout passes. Other waits cannot tell a dead peer from a slow one.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_OUT_OF_RANGE` for a bad index on the stream; `WEFT_ERROR_IO` if
 *    the communicator fails.
 *  @waits Yes. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_Synchronize(const WeftComm* comm,
                                                       const WeftStream* stream);

/** Reduces element by element over the ranks, and gives every rank the result.
 *
 *  That is WeftArray_Reduce() over the first axis of all ranks' `x` stacked, with its dtypes,
 *  options and rules for NaN: a sum of `bool` is `int64`, and argmax gives a rank. The rounding of
 *  float sums and products may depend on how the ranks are connected.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_AllReduce(const WeftComm* comm, WeftReduction reduction,
                                                     const WeftArray* x,
                                                     const WeftReduceOptions* options,
                                                     WeftArray** out);

/** WeftComm_AllReduce() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_AllReduceInto(const WeftComm* comm,
                                                         WeftReduction reduction,
                                                         const WeftArray* x,
                                                         const WeftReduceOptions* options,
                                                         const WeftArray* into);

/** All ranks' `x`, stacked along a new first axis.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_AllGather(const WeftComm* comm, const WeftArray* x,
                                                     WeftArray** out);

/** WeftComm_AllGather() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_AllGatherInto(const WeftComm* comm, const WeftArray* x,
                                                         const WeftArray* into);

/** A copy of the `x` of rank `root`. On the other ranks `x` only gives the dtype and the shape.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_Broadcast(const WeftComm* comm, const WeftArray* x,
                                                     int32_t root, WeftArray** out);

/** WeftComm_Broadcast() into an array that exists, such as `x` itself.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_BroadcastInto(const WeftComm* comm, const WeftArray* x,
                                                         int32_t root, const WeftArray* into);

/** Sends `x` to rank `to`, and receives an array of the same dtype and shape from rank `from`.
 *  Only the ranks named need make a matching call. Either may be `WEFT_COMM_NO_RANK`; with no rank
 *  to receive from, the result is zeros. A rank that names itself does so as both.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_SendRecv(const WeftComm* comm, const WeftArray* x,
                                                    int32_t to, int32_t from, WeftArray** out);

/** WeftComm_SendRecv() into an array with the dtype and shape of what `from` sends, which need not
 *  be those of `x`. Where `to` is `WEFT_COMM_NO_RANK`, `x` is not used and may be NULL; likewise
 *  for `from` and `into`, which is left as it is.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_SendRecvInto(const WeftComm* comm, const WeftArray* x,
                                                        int32_t to, int32_t from,
                                                        const WeftArray* into);

/** Cuts `x` along its first axis and sends each rank its piece. The result is the pieces that
 *  arrive, joined in the order of their senders.
 *
 *  Rank `r` is sent `send_counts[r]` positions of that axis, and `receive_counts[r]` come from it.
 *  The extent of the axis may differ among ranks. `count` is the number of ranks; or it is 0, and
 *  all pieces are equal. To learn the receive counts, exchange the send counts in equal pieces.
 *  @ownership Release `out`.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_AllToAll(const WeftComm* comm, const WeftArray* x,
                                                    const int64_t* send_counts,
                                                    const int64_t* receive_counts, int32_t count,
                                                    WeftArray** out);

/** WeftComm_AllToAll() into an array that exists.
 *  @ownership Unchanged.
 *  @errors The usual; `WEFT_ERROR_IO` if the communicator has failed.
 *  @waits It may, for other ranks. */
WEFT_API WEFT_MUST_USE WeftError* WeftComm_AllToAllInto(const WeftComm* comm, const WeftArray* x,
                                                        const int64_t* send_counts,
                                                        const int64_t* receive_counts,
                                                        int32_t count, const WeftArray* into);

WEFT_END_DECLS

#endif
