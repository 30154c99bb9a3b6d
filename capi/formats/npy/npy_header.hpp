// The header of a .npy file, as bytes in memory. A fault in one is an IO error, and an array that
// Weft cannot hold is UNSUPPORTED.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "kernels/common/dims.hpp"
#include "kernels/common/dtype.hpp"

namespace weft::impl {

// The most bytes before a file's data.
inline constexpr size_t k_max_npy_header_bytes = size_t{1} << 20U;

// This many bytes of a file tell how long its header is. No header is shorter.
inline constexpr size_t k_npy_prefix_bytes = 12;

struct NpyHeader {
  DType dtype = DType::boolean;
  bool byte_swapped = false;  // whether the elements are in the opposite order to the host's
  bool fortran_order = false;
  Dims shape;

  [[nodiscard]] uint64_t data_bytes() const { return element_count(shape) * item_size(dtype); }
};

// Where the data starts, given the first k_npy_prefix_bytes of a file, or all of a shorter one.
size_t npy_header_bytes(std::string_view start);

// `start` holds the first npy_header_bytes() of the file, or all of a shorter one. The result's
// size does not overflow.
NpyHeader parse_npy_header(std::string_view start);

// All that comes before the data, in format 1.0, as NumPy writes it.
std::string write_npy_header(const NpyHeader& header);

}  // namespace weft::impl
