// Scaling the rows and columns of large matrices, by kernels/scalar/balance.hpp. Those whose rows
// and columns are all of modest size are left alone.
#pragma once

#include "capi/runtime/array.hpp"

namespace weft::impl {

struct Balance {
  Array scales;     // as Routine::mend takes them
  Array is_scaled;  // beside the matrices
  // The others are real, and broadcast to the matrices.
  Array rows;
  Array columns;
  Array peaks;  // the largest size in each column, before it was scaled
};

// In place, of square matrices that column_major() made.
Balance balance(const Array& matrices);

}  // namespace weft::impl
