/** @file
 *  Communication among ranks. comm.h has the rules that all ranks must keep.
 */
#pragma once

#include <weft/comm.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>
#include <weft/array.hpp>
#include <weft/device.hpp>
#include <weft/handle.hpp>
#include <weft/reduce.hpp>
#include <weft/stream.hpp>

namespace weft {

/** One rank's end of a communicator.
 *  @code
 *  weft::Comm comm(gpu, id, size, rank);
 *  auto total = comm.all_reduce(weft::Reduction::sum, weft::sum(piece));
 *  @endcode */
class Comm : public Handle<Comm, WeftComm, WeftComm_Retain, WeftComm_Release> {
 public:
  /** The bytes that ranks meet by. */
  using Id = std::array<std::byte, WEFT_COMM_ID_NBYTES>;

  /** What one rank exchanges with another in all_to_all(), in positions of the first axis. */
  struct Counts {
    std::int64_t send = 0;    /**< How many go to that rank. */
    std::int64_t receive = 0; /**< How many come from it. */
  };

  /** For send_recv(): nothing is sent, or nothing received. */
  static constexpr std::int32_t no_rank = WEFT_COMM_NO_RANK;

  /** An id for one communicator. One rank makes it, and passes it to the others. */
  [[nodiscard]] static Id unique_id(const Device& device) {
    Id id{};
    check(WeftComm_GetUniqueId(device.get(), id.data(), id.size()));
    return id;
  }

  /** An empty handle. */
  Comm() noexcept = default;

  /** Joins, and waits until every rank has. A timeout of 0 means no limit. */
  Comm(const Device& device, const Id& id, std::int32_t size, std::int32_t rank,
       double timeout_seconds = 0) {
    const WeftCommOptions options{sizeof(WeftCommOptions), timeout_seconds};
    *this = from_call(WeftComm_Create, device.get(), id.data(), id.size(), size, rank, &options);
  }

  /** The caller's rank. */
  [[nodiscard]] std::int32_t rank() const noexcept { return WeftComm_GetRank(get()); }

  /** The number of ranks. */
  [[nodiscard]] std::int32_t size() const noexcept { return WeftComm_GetSize(get()); }

  /** This rank's device. */
  [[nodiscard]] Device device() const noexcept { return Device::retain(WeftComm_GetDevice(get())); }

  /** Waits for a stream, and throws if the communicator fails or its timeout passes. */
  void synchronize(StreamRef stream) const { check(WeftComm_Synchronize(get(), stream.get())); }

  /** Reduces element by element over the ranks. */
  [[nodiscard]] Array all_reduce(Reduction reduction, const Array& x,
                                 const ReduceOptions& options = {}) const {
    return Array::from_call(WeftComm_AllReduce, get(), to_c(reduction), x.get(), options.get());
  }

  /** all_reduce() into an array that exists. */
  void all_reduce_into(Reduction reduction, const Array& x, const Array& into,
                       const ReduceOptions& options = {}) const {
    check(WeftComm_AllReduceInto(get(), to_c(reduction), x.get(), options.get(), into.get()));
  }

  /** All ranks' `x`, stacked along a new first axis. */
  [[nodiscard]] Array all_gather(const Array& x) const {
    return Array::from_call(WeftComm_AllGather, get(), x.get());
  }

  /** all_gather() into an array that exists. */
  void all_gather_into(const Array& x, const Array& into) const {
    check(WeftComm_AllGatherInto(get(), x.get(), into.get()));
  }

  /** A copy of the `x` of rank `root`. */
  [[nodiscard]] Array broadcast(const Array& x, std::int32_t root) const {
    return Array::from_call(WeftComm_Broadcast, get(), x.get(), root);
  }

  /** broadcast() into an array that exists, such as `x` itself. */
  void broadcast_into(const Array& x, std::int32_t root, const Array& into) const {
    check(WeftComm_BroadcastInto(get(), x.get(), root, into.get()));
  }

  /** Sends `x` to one rank, and receives an array like it from another; zeros from `no_rank`. */
  [[nodiscard]] Array send_recv(const Array& x, std::int32_t to, std::int32_t from) const {
    return Array::from_call(WeftComm_SendRecv, get(), x.get(), to, from);
  }

  /** send_recv() into an array with the dtype and shape of what `from` sends. */
  void send_recv_into(const Array& x, std::int32_t to, std::int32_t from, const Array& into) const {
    check(WeftComm_SendRecvInto(get(), x.get(), to, from, into.get()));
  }

  /** Sends alone. Rank `to` must receive. */
  void send(const Array& x, std::int32_t to) const { send_recv_into(x, to, no_rank, Array()); }

  /** Receives alone, into an array with the dtype and shape of what `from` sends. */
  void receive_into(std::int32_t from, const Array& into) const {
    send_recv_into(Array(), no_rank, from, into);
  }

  /** Sends each rank a piece of the first axis, and joins the pieces that arrive. There are counts
   *  for every rank, or none for equal pieces. */
  [[nodiscard]] Array all_to_all(const Array& x, const std::vector<Counts>& counts = {}) const {
    return Array::from_call(WeftComm_AllToAll, get(), x.get(), column(counts, &Counts::send).data(),
                            column(counts, &Counts::receive).data(),
                            detail::narrow<std::int32_t>(counts.size()));
  }

  /** all_to_all() into an array that exists. */
  void all_to_all_into(const Array& x, const Array& into,
                       const std::vector<Counts>& counts = {}) const {
    check(WeftComm_AllToAllInto(get(), x.get(), column(counts, &Counts::send).data(),
                                column(counts, &Counts::receive).data(),
                                detail::narrow<std::int32_t>(counts.size()), into.get()));
  }

 private:
  static std::vector<std::int64_t> column(const std::vector<Counts>& counts,
                                          std::int64_t Counts::* field) {
    std::vector<std::int64_t> values;
    values.reserve(counts.size());
    for (const Counts& entry : counts) {
      values.push_back(entry.*field);
    }
    return values;
  }
};

}  // namespace weft
