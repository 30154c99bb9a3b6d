// Dtypes as a .npy header spells them, such as "<f4".
#pragma once

#include <string>
#include <string_view>

#include "kernels/common/dtype.hpp"

namespace weft::impl {

struct NpyDType {
  DType dtype;
  bool byte_swapped;  // whether the elements are in the opposite order to the host's
};

// UNSUPPORTED for a dtype that Weft lacks, and IO for text that is no dtype.
NpyDType parse_npy_dtype(std::string_view descr);

// UNSUPPORTED for bfloat16.
std::string write_npy_dtype(NpyDType stored);

}  // namespace weft::impl
