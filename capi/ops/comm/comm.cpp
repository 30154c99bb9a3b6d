// The operations that only move elements.

#include "capi/ops/comm/comm.hpp"

#include "capi/ops/comm/comm_call.hpp"
#include "capi/ops/core/create.hpp"
#include "capi/ops/core/views.hpp"

namespace weft::impl {
namespace {

void check_rank(const Comm& comm, int32_t rank, std::string_view name) {
  if (rank < 0 || rank >= comm.size()) {
    refuse(name, " is ", rank, "; it must be a rank, from 0 to ", comm.size() - 1);
  }
}

void check_partners(const Comm& comm, int32_t to, int32_t from) {
  if (to != k_no_rank) {
    check_rank(comm, to, "to");
  }
  if (from != k_no_rank) {
    check_rank(comm, from, "from");
  }
  if ((to == comm.rank()) != (from == comm.rank())) {
    refuse("to is ", to, " and from is ", from, " on rank ", comm.rank(),
           ", which would wait for itself; it must be both or neither");
  }
}

// The result is like `received`. As for send_recv_into(), an array is null where its rank is none.
Array pass_on(const Comm& comm, const CommCall& call, const Array* x, int to, int from,
              const Array* received) {
  if (x != nullptr && to == comm.rank() &&
      (x->dtype != received->dtype || x->shape != received->shape)) {
    refuse("x is ", x->dtype, " ", x->shape, " and into is ", received->dtype, " ", received->shape,
           "; they must be alike, since this rank sends to itself");
  }
  CommTask::Exchange exchange;
  Array source;
  Array target;
  if (x != nullptr) {
    source = call.packed(*x);
    add_message(exchange.sends, to, source);
  }
  const Array* read = x != nullptr ? &source : nullptr;
  if (received != nullptr) {
    target = call.landing(received->dtype, received->shape, read);
    add_message(exchange.receives, from, target);
  }
  call.run(std::move(exchange), read, received != nullptr ? &target : nullptr);
  return call.deliver(target);
}

int64_t total_of(std::span<const int64_t> counts, std::string_view name) {
  int64_t total = 0;
  for (size_t rank = 0; rank < counts.size(); ++rank) {
    if (counts[rank] < 0) {
      refuse(name, "[", rank, "] is ", counts[rank], "; it must be 0 or more");
    }
    if (__builtin_add_overflow(total, counts[rank], &total)) {
      refuse(name, " add up to 2^63 or more, which no axis can have");
    }
  }
  return total;
}

std::vector<CommTask::Message> pieces_of(const Array& array, std::span<const int64_t> counts) {
  std::vector<CommTask::Message> messages;
  int64_t first = 0;
  for (int peer = 0; peer < std::ssize(counts); first += counts[peer++]) {
    add_message(messages, peer, narrow(array, 0, first, counts[peer]));
  }
  return messages;
}

Array exchange_pieces(const Comm& comm, const Array& x, std::span<const int64_t> send_counts,
                      std::span<const int64_t> receive_counts, const Array* into) {
  if (const int64_t sent = total_of(send_counts, "send_counts"); sent != x.shape[0]) {
    refuse("send_counts add up to ", sent, "; they must cover the first axis of x, of shape ",
           x.shape);
  }
  Dims shape = x.shape;
  shape[0] = total_of(receive_counts, "receive_counts");
  const int own = comm.rank();
  if (send_counts[own] != receive_counts[own]) {
    refuse("send_counts[", own, "] is ", send_counts[own], " and receive_counts[", own, "] is ",
           receive_counts[own], "; they must be equal, since this is rank ", own);
  }
  const CommCall call(comm, &x, into);
  const Array source = call.packed(x);
  const Array target = call.landing(x.dtype, shape, &source);
  call.run(CommTask::Exchange{pieces_of(source, send_counts), pieces_of(target, receive_counts)},
           &source, &target);
  return call.deliver(target);
}

}  // namespace

Array all_gather(const Comm& comm, const Array& x, const Array* into) {
  const CommCall call(comm, &x, into);
  const Array source = call.packed(x);
  const Array target = call.landing(x.dtype, with_first_axis(comm.size(), x.shape), &source);
  if (x.size() > 0) {
    call.run(CommTask::AllGather{block_of(source), target.data()}, &source, &target);
  }
  return call.deliver(target);
}

Array broadcast(const Comm& comm, const Array& x, int32_t root, const Array* into) {
  check_rank(comm, root, "root");
  const CommCall call(comm, &x, into);
  const bool is_root = comm.rank() == root;
  const Array source = is_root ? call.packed(x) : Array();
  const Array* read = is_root ? &source : nullptr;
  const Array target = call.landing(x.dtype, x.shape, read, CommCall::InPlace::allowed);
  if (x.size() > 0) {
    call.run(CommTask::Broadcast{block_of(is_root ? source : target), target.data(), root}, read,
             &target);
  }
  return call.deliver(target);
}

Array send_recv(const Comm& comm, const Array& x, int32_t to, int32_t from) {
  check_partners(comm, to, from);
  const CommCall call(comm, &x, nullptr);
  const Array* sent = to != k_no_rank ? &x : nullptr;
  if (from != k_no_rank) {
    return pass_on(comm, call, sent, to, from, &x);
  }
  Array zeros = Array::empty(call.stream(), x.dtype, x.shape);
  fill_with(ScalarValue::of(false), zeros);
  pass_on(comm, call, sent, to, from, nullptr);
  return zeros;
}

void send_recv_into(const Comm& comm, const Array* x, int32_t to, int32_t from, const Array* into) {
  check_partners(comm, to, from);
  if (x != nullptr || into != nullptr) {
    pass_on(comm, CommCall(comm, x, into), x, to, from, into);
  }
}

Array all_to_all(const Comm& comm, const Array& x, std::span<const int64_t> send_counts,
                 std::span<const int64_t> receive_counts, const Array* into) {
  if (x.rank() == 0) {
    refuse("x has no axes; it must have one to cut along");
  }
  if (std::ssize(send_counts) == comm.size()) {
    return exchange_pieces(comm, x, send_counts, receive_counts, into);
  }
  if (!send_counts.empty()) {
    refuse("count is ", send_counts.size(), "; it must be the number of ranks, ", comm.size(),
           ", or 0 for equal pieces");
  }
  if (x.shape[0] % comm.size() != 0) {
    refuse("x has shape ", x.shape, ", whose first axis does not divide among ", comm.size(),
           " ranks; give counts");
  }
  const std::vector<int64_t> equal(comm.size(), x.shape[0] / comm.size());
  return exchange_pieces(comm, x, equal, equal, into);
}

}  // namespace weft::impl
