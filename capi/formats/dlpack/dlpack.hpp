// DLPack tensors, as dlpack.h describes them.
#pragma once

#include "capi/formats/dlpack/dlpack_layout.hpp"
#include "capi/runtime/array.hpp"

namespace weft::impl {

// On failure the tensor is still the caller's.
Array import_tensor(Stream& stream, DLManagedTensorVersioned& managed);
Array import_tensor(Stream& stream, DLManagedTensor& managed);

DLManagedTensorVersioned* export_tensor(const Array& array, int64_t consumer_stream);
DLManagedTensor* export_legacy_tensor(const Array& array, int64_t consumer_stream);

}  // namespace weft::impl
