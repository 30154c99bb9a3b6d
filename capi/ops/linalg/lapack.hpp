// Running a library's routine on each member of a batch of large matrices.
#pragma once

#include "capi/runtime/array.hpp"
#include "kernels/common/tasks/factor.hpp"

namespace weft::impl {

// Refuses matrices past the libraries' limit.
void check_element_count(int64_t rows, int64_t columns);

// A new batch in which each matrix is column-major. It makes that check.
Array column_major(Stream& stream, DType dtype, const Dims& batch, int64_t rows, int64_t columns);
Array column_major_copy(const Array& x, DType dtype);

// With a longer side, the workspace of cuSOLVER's gesvd overflows 32 bits.
inline constexpr int64_t k_longest_spectral_side = 18'000;

// For syevd and gesvd, which have a lower limit, and wait.
void check_spectral(const Array& a);

// As Routine names them. Each is null, or a batch that column_major() made, or some columns of
// one, or a row-major batch of vectors.
struct LapackArrays {
  const Array* a = nullptr;
  const Array* b = nullptr;
  const Array* c = nullptr;
  const Array* values = nullptr;
  const Array* pivots = nullptr;
};

// Returns each member's `info`.
Array run_routine(Routine routine, const LapackArrays& arrays, int64_t inner = 0);

// The `pivots` of a batch of factors in which no rows were swapped.
Array unswapped_pivots(const Array& packed);

// By getrf, of matrices that are not wider than tall. Returns the pivots.
Array factor_in_place(const Array& packed);

}  // namespace weft::impl
