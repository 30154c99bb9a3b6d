#include "capi/formats/dlpack/dlpack.hpp"

#include "capi/entry/arguments.hpp"

using namespace weft::impl;

namespace {

template <class Managed>
WeftError* importing(const char* function, const WeftStream* stream, Managed* tensor,
                     WeftArray** out) {
  return returning(function, out, [&] {
    Stream& target = checked(stream, "stream");
    if (tensor == nullptr) {
      refuse("tensor is NULL; it must point to a DLPack tensor");
    }
    return import_tensor(target, *tensor);
  });
}

template <class Managed>
WeftError* exporting(const char* function, const WeftArray* array, int64_t consumer_stream,
                     Managed* (*make)(const Array&, int64_t), Managed** out) {
  Managed* tensor = nullptr;
  WeftError* error = guarded(function, [&] {
    check_out(out);
    Call::current().allow_beside_capture();
    tensor = make(array_argument(array), consumer_stream);
  });
  store_if_wanted(out, tensor);
  return error;
}

}  // namespace

WeftError* WeftArray_FromDLPack(const WeftStream* stream, DLManagedTensorVersioned* tensor,
                                WeftArray** out) {
  return importing(__func__, stream, tensor, out);
}

WeftError* WeftArray_FromDLPackLegacy(const WeftStream* stream, DLManagedTensor* tensor,
                                      WeftArray** out) {
  return importing(__func__, stream, tensor, out);
}

WeftError* WeftArray_ToDLPack(const WeftArray* array, int64_t consumer_stream,
                              DLManagedTensorVersioned** out) {
  return exporting(__func__, array, consumer_stream, export_tensor, out);
}

WeftError* WeftArray_ToDLPackLegacy(const WeftArray* array, int64_t consumer_stream,
                                    DLManagedTensor** out) {
  return exporting(__func__, array, consumer_stream, export_legacy_tensor, out);
}
