#include "capi/ops/core/loan.hpp"

#include "capi/runtime/deferred.hpp"
#include "capi/runtime/submission.hpp"
#include "kernels/common/foreign_streams.hpp"

namespace weft::impl {
namespace {

constexpr int64_t k_no_stream = -1;
constexpr int64_t k_last_named_stream = 2;

// The driver would crash on a value that cannot be the address of its object.
bool can_be_address(int64_t value) {
  constexpr int64_t k_lowest = 4096;
  return value >= k_lowest && value % alignof(void*) == 0;
}

ForeignStreams& foreign_streams_of(const Device& device) {
  return dynamic_cast<ForeignStreams&>(device.backend());
}

Access access_to(const Array& array) {
  return array.read_only ? Access::read : Access::write;
}

void* borrower_of(int64_t consumer_stream, const Device& device) {
  if (consumer_stream == k_no_stream) {
    return nullptr;
  }
  if (device.is_host()) {
    refuse("consumer_stream is ", consumer_stream, "; for an array on the CPU it must be -1");
  }
  if (consumer_stream <= 0 ||
      (consumer_stream > k_last_named_stream && !can_be_address(consumer_stream))) {
    refuse("consumer_stream is ", consumer_stream, "; it must be -1 (no ordering), 1 (the legacy ",
           "default stream), 2 (the per-thread default stream) or a CUstream");
  }
  return reinterpret_cast<void*>(consumer_stream);
}

}  // namespace

Loan lend(const Array& array, int64_t consumer_stream) {
  Loan loan{array, borrower_of(consumer_stream, array.device())};
  array.device().backend().check_usable();
  array.stream->refuse_if_capturing("an export");
  array.storage->share();
  array.storage->settle(Access::write);
  await_checks(array);

  // This brings the array's stream, which may be the host, behind the others that use the memory.
  Submission submission(*array.stream, "an export");
  submission.touches(*array.storage, access_to(array));
  if (loan.borrower != nullptr) {
    const std::unique_ptr<Marker> ready = array.stream->queue().mark(Timing::untimed);
    foreign_streams_of(array.device()).hold_foreign(loan.borrower, *ready, "consumer_stream");
  }
  return loan;
}

void end_loan(const Loan& loan) noexcept {
  if (loan.borrower == nullptr || process_is_exiting()) {
    return;
  }
  const Array& array = loan.array;
  try {
    const auto done = foreign_streams_of(array.device()).mark_foreign(loan.borrower);
    if (done == nullptr) {
      put_off(array.device(), [loan] { end_loan(loan); });
      return;
    }
    // Not through a Submission, since this must neither join a capture nor be refused by one.
    array.stream->queue().wait_for(*done);
    if (array.storage->begin_access(*array.stream, access_to(array))) {
      array.storage->end_access(*array.stream, access_to(array));
    }
  } catch (const std::exception&) {
    // The borrower may be at work still, unless the GPU is lost. A leak is then the lesser harm.
    ignoring_errors([&] {
      array.device().backend().check_usable();
      array.storage->add_reference();
    });
  }
}

}  // namespace weft::impl
