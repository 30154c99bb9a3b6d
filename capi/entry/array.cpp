// array.h: references, facts and the caller's own access.

#include "capi/entry/arguments.hpp"
#include "capi/ops/core/transfer.hpp"
#include "capi/runtime/submission.hpp"

using namespace weft::impl;

namespace {

template <class Get>
auto array_fact(const WeftArray* array, const Get& get) {
  return fact(array, [&](const ArrayHandle& handle) { return get(handle.array); });
}

uint64_t flags_of(const Array& array) {
  const auto bit = [](bool is_set, uint64_t flag) { return is_set ? flag : 0; };
  return bit(array.read_only, WEFT_ARRAY_READ_ONLY) |
         bit(array.is_row_major(), WEFT_ARRAY_C_CONTIGUOUS) |
         bit(array.is_column_major(), WEFT_ARRAY_F_CONTIGUOUS) |
         bit(!array.is_scalar() && array.storage->is_pinned(), WEFT_ARRAY_PINNED) |
         bit(array.is_scalar(), WEFT_ARRAY_SCALAR) | bit(array.weak, WEFT_ARRAY_WEAK);
}

// Beginning and ending an access are one step: it waits for what conflicts, then dates the access.
const Array& note_foreign_access(const WeftArray* array, const WeftStream* stream, uint64_t flags) {
  check_flags(flags, WEFT_ACCESS_READ | WEFT_ACCESS_WRITE);
  if (flags == 0) {
    refuse("flags is 0; it must have WEFT_ACCESS_READ, WEFT_ACCESS_WRITE or both");
  }
  const Access access = (flags & WEFT_ACCESS_WRITE) != 0 ? Access::write : Access::read;
  Call::current().allow_beside_capture();
  const Array& known = *claimed(&viewed_argument(array), access);
  order_foreign_access(
      known, stream != nullptr ? checked(stream, "stream") : Device::host().default_stream(),
      access);
  return known;
}

}  // namespace

void WeftArray_Retain(const WeftArray* array) {
  retain(array);
}

void WeftArray_Release(const WeftArray* array) {
  release(array);
}

WeftDType WeftArray_GetDType(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return static_cast<WeftDType>(known.dtype); });
}

int32_t WeftArray_GetNDim(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return known.rank(); });
}

const int64_t* WeftArray_GetShape(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return known.shape.data(); });
}

const int64_t* WeftArray_GetStrides(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return known.strides.data(); });
}

int64_t WeftArray_GetSize(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return known.size(); });
}

uint64_t WeftArray_GetItemSize(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return item_size(known.dtype); });
}

uint64_t WeftArray_GetNBytes(const WeftArray* array) {
  return array_fact(array, [](const Array& known) { return known.nbytes(); });
}

uint64_t WeftArray_GetStorageNBytes(const WeftArray* array) {
  return array_fact(
      array, [](const Array& known) { return known.is_scalar() ? 0 : known.storage->nbytes(); });
}

void* WeftArray_GetData(const WeftArray* array) {
  return array_fact(array, [&](const Array& known) {
    void* data = nullptr;
    if (!known.is_scalar()) {
      WeftError_Release(guarded("WeftArray_GetData", [&] { data = give_out(known); }));
    }
    return data;
  });
}

const WeftStream* WeftArray_GetStream(const WeftArray* array) {
  return array_fact(
      array, [](const Array& known) { return handle_of<const WeftStream>(known.stream.get()); });
}

const WeftDevice* WeftArray_GetDevice(const WeftArray* array) {
  return WeftStream_GetDevice(WeftArray_GetStream(array));
}

uint64_t WeftArray_GetFlags(const WeftArray* array) {
  return array_fact(array, flags_of);
}

WeftError* WeftArray_BeginAccess(const WeftArray* array, const WeftStream* stream, uint64_t flags) {
  return guarded(__func__, [&] { await_checks(note_foreign_access(array, stream, flags)); });
}

WeftError* WeftArray_EndAccess(const WeftArray* array, const WeftStream* stream, uint64_t flags) {
  return guarded(__func__, [&] { note_foreign_access(array, stream, flags); });
}
