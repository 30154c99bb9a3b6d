#include "capi/formats/npy/npy.hpp"

#include "capi/entry/arguments.hpp"

using namespace weft::impl;

WeftError* WeftArray_LoadNpy(const WeftStream* stream, const char* path, WeftArray** out) {
  return returning(__func__, out, [&] {
    Stream& target = checked(stream, "stream");
    return load_npy(target, text_argument(path, "path"));
  });
}

WeftError* WeftArray_SaveNpy(const WeftArray* array, const char* path) {
  return guarded(__func__, [&] {
    Call::current().allow_beside_capture();
    const Array& source = operand_argument(array, "array");
    save_npy(source, text_argument(path, "path"));
  });
}
