#include "capi/ops/core/transfer.hpp"

#include <cstring>

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/shapes.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/runtime/submission.hpp"

namespace weft::impl {
namespace {

constexpr std::string_view k_host_copy = "a copy that waits for the host";
constexpr std::string_view k_device_copy = "a copy between devices";

// Orders the stream as for work on the array, with no work of Weft's.
void note_access(const Array& array, Stream& stream, Access access, std::string_view what) {
  Submission submission(stream, what);
  submission.touches(*array.storage, access);
}

// The ledger of `from` puts the copy in order with the streams of its own GPU.
void copy_between_gpus(const Array& from, const Array& into) {
  Submission submission(*into.stream, k_device_copy);
  submission.touches(*from.storage, Access::read);
  submission.touches(*into.storage, Access::write);
  submission.executor().copy_from(from.device().backend(), into.data(), from.data(), from.nbytes());
}

// Copies between row-major arrays of one dtype and shape, on different devices.
void copy_bytes(const Array& from, const Array& into) {
  if (!from.device().is_host() && !into.device().is_host()) {
    copy_between_gpus(from, into);
    return;
  }
  const bool uploading = from.device().is_host();
  const Array& on_host = uploading ? from : into;
  if (!on_host.storage->is_pinned()) {
    note_access(on_host, *on_host.stream, uploading ? Access::read : Access::write, k_host_copy);
    uploading ? from_host(from.data(), into) : to_host(from, into.data());
    return;
  }

  Submission submission(uploading ? *into.stream : *from.stream, Submission::Start::at_once);
  submission.touches(*from.storage, Access::read);
  submission.touches(*into.storage, Access::write);
  if (uploading) {
    submission.executor().upload(into.data(), from.data(), from.nbytes(), HostMemory::pinned);
  } else {
    submission.executor().download(into.data(), from.data(), from.nbytes(), HostMemory::pinned);
  }
}

// Of the copies between devices, only a GPU's stream can capture one, to or from pinned memory.
void check_capture(const Array& from, const Array& into, bool is_direct) {
  if (!from.device().is_host() && !into.device().is_host()) {
    from.stream->refuse_if_capturing(k_device_copy);
    into.stream->refuse_if_capturing(k_device_copy);
    return;
  }
  const Array& on_host = from.device().is_host() ? from : into;
  on_host.stream->refuse_if_capturing(k_device_copy);
  if (!on_host.storage->is_pinned() || !on_host.is_row_major() ||
      (&on_host == &into && !is_direct)) {
    from.stream->refuse_if_capturing(k_host_copy);
    into.stream->refuse_if_capturing(k_host_copy);
  }
}

void copy_across(const Array& from, const Array& into) {
  const bool is_direct =
      into.is_row_major() && into.dtype == from.dtype && into.size() == from.size();
  check_capture(from, into, is_direct);
  const Array packed = as_row_major(from);
  if (is_direct) {
    copy_bytes(packed, into);
    return;
  }
  const Array arrived = Array::empty(*into.stream, from.dtype, from.shape);
  copy_bytes(packed, arrived);
  assign(arrived, into);
}

}  // namespace

void copy_into(const Array& from, const Array& into) {
  check_writable(into);
  if (from.is_scalar() || &from.device() == &into.device()) {
    assign(from, into);
    return;
  }
  broadcast_strides(from, into.shape, "from");
  if (into.size() == 0) {
    return;
  }
  Call::current().stop_deferring();
  into.storage->allocate_on(*into.stream);
  copy_across(without_repeats(from), into);
}

Array copy_to(const Array& array, Stream& stream) {
  Array copy = Array::unallocated(stream, array.dtype, array.shape);
  copy_into(array, copy);
  return copy;
}

void from_host(const std::byte* data, const Array& into) {
  constexpr std::string_view k_what = "a copy from the caller's memory";
  check_writable(into);
  into.stream->refuse_if_capturing(k_what);
  if (into.size() == 0) {
    return;
  }
  if (!into.is_row_major()) {
    const Array packed = Array::empty(*into.stream, into.dtype, into.shape);
    from_host(data, packed);
    assign(packed, into);
    return;
  }
  Submission submission(*into.stream, k_what);
  submission.touches(*into.storage, Access::write);
  submission.executor().upload(into.data(), data, into.nbytes(), HostMemory::ordinary);
}

void to_host(const Array& array, std::byte* data) {
  if (array.is_scalar()) {
    std::memcpy(data, &array.scalar_bits, array.nbytes());
    return;
  }
  array.stream->refuse_if_capturing(k_host_copy);
  await_checks(array);
  if (array.size() == 0) {
    return;
  }
  const Array packed = as_row_major(array);
  Submission submission(*packed.stream, k_host_copy);
  submission.touches(*packed.storage, Access::read);
  submission.executor().download(data, packed.data(), packed.nbytes(), HostMemory::ordinary);
}

std::byte* give_out(const Array& array) {
  array.storage->share();
  // The caller may have waited already, for work that stayed pending.
  SmallVector<RefPtr<Stream>, 2> streams;
  array.storage->settle(Access::write, &streams);
  for (const RefPtr<Stream>& stream : streams) {
    stream->queue().synchronize();
  }
  return array.data();
}

void order_foreign_access(const Array& array, Stream& stream, Access access) {
  if (access == Access::write && array.read_only) {
    refuse("array is read-only; flags must not have WEFT_ACCESS_WRITE");
  }
  note_access(array, stream, access, "the caller's own access");
}

}  // namespace weft::impl
