// The operations of a communicator, as comm.h describes them.
#pragma once

#include "capi/ops/reduce/reduce.hpp"
#include "capi/runtime/comm.hpp"

namespace weft::impl {

inline constexpr int k_no_rank = -1;

Array all_reduce(const Comm& comm, const Array& x, const ReduceRequest& request, const Array* into);
Array all_gather(const Comm& comm, const Array& x, const Array* into);
Array broadcast(const Comm& comm, const Array& x, int32_t root, const Array* into);

Array send_recv(const Comm& comm, const Array& x, int32_t to, int32_t from);
// `x` is null if and only if `to` is no rank; likewise `into` and `from`.
void send_recv_into(const Comm& comm, const Array* x, int32_t to, int32_t from, const Array* into);

// The two lists are equally long, and empty for equal pieces.
Array all_to_all(const Comm& comm, const Array& x, std::span<const int64_t> send_counts,
                 std::span<const int64_t> receive_counts, const Array* into);

}  // namespace weft::impl
