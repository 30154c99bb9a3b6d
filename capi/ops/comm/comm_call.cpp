#include "capi/ops/comm/comm_call.hpp"

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/overlap.hpp"
#include "capi/ops/core/views.hpp"

namespace weft::impl {
namespace {

// A copy of bools would make each byte 0 or 1.
Array bits_of(const Array& array) {
  return array.dtype == DType::boolean ? reinterpret(array, DType::uint8) : array;
}

}  // namespace

CommCall::CommCall(const Comm& comm, const Array* x, const Array* into)
    : comm_(comm), into_(into), stream_(stream_for(into, {{x, "x"}})) {
  if (&stream_.device() != &comm.device()) {
    refuse(x != nullptr ? "x" : "into", " is on ", stream_.device(), " and comm is on ",
           comm.device(), "; they must be on one device");
  }
  turn_ = comm.begin_call();
  // The other ranks could not know that what they get is wrong. This wait has the timeout.
  if (x != nullptr && !stream_.is_capturing() &&
      !Checks::are_resolved(x->storage->doubts(), footprint(*x))) {
    comm.communicator()->synchronize(stream_.queue());
    await_checks(*x);
  }
}

CommCall::~CommCall() {
  if (has_sent_ && std::uncaught_exceptions() > exceptions_before_) {
    ignoring_errors([&] { comm_.communicator()->abandon("a call failed after it had sent"); });
  }
}

Array CommCall::packed(const Array& x) const {
  const Array own = on_stream(x, stream_);
  if (!gives_up_turn()) {
    return as_row_major(own);
  }
  const Array bits = bits_of(own);
  return reinterpret(cast(bits, bits.dtype), own.dtype);
}

Array CommCall::landing(DType dtype, const Dims& shape, const Array* source,
                        InPlace in_place) const {
  if (into_ != nullptr) {
    check_destination(*into_, dtype, shape);
    const bool is_apart = source == nullptr || !may_overlap(*source, *into_);
    const bool is_source =
        !is_apart && in_place == InPlace::allowed && source->data() == into_->data();
    if (into_->dtype == dtype && into_->is_row_major() && (is_apart || is_source) &&
        !gives_up_turn()) {
      return *into_;
    }
  } else if (gives_up_turn() && stream_.is_capturing()) {
    replayed_result_ = Array::empty(stream_, dtype, shape);
  }
  return Array::empty(stream_, dtype, shape);
}

void CommCall::run(CommTask::Pattern pattern, const Array* source, const Array* target) const {
  Submission submission(stream_, Submission::Start::at_once);
  if (source != nullptr) {
    submission.touches(*source->storage, Access::read);
  }
  if (target != nullptr) {
    submission.touches(*target->storage, Access::write);
  }
  submission.keep_for_replay(comm_.communicator());
  Call::current().forbid_retry();
  submission.communicate({comm_.communicator().get(), std::move(pattern)});
  has_sent_ = true;
}

Array CommCall::deliver(const Array& landed) const {
  if (replayed_result_.storage) {
    assign(bits_of(landed), bits_of(replayed_result_));
    return replayed_result_;
  }
  if (into_ != nullptr && landed.storage.get() != into_->storage.get()) {
    assign(landed, *into_);
  }
  return landed;
}

void add_message(std::vector<CommTask::Message>& messages, int peer, const Array& array) {
  if (array.size() > 0) {
    messages.push_back({peer, block_of(array)});
  }
}

Dims with_first_axis(int64_t extent, const Dims& shape) {
  Dims longer{extent};
  for (const int64_t other : shape) {
    longer.push_back(other);
  }
  return longer;
}

}  // namespace weft::impl
