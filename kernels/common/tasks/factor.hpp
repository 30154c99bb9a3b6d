// Tasks on batches of matrices of float32, float64, complex64 or complex128.
#pragma once

#include <cstddef>

#include "kernels/common/dtype.hpp"
#include "kernels/scalar/mending.hpp"
#include "kernels/scalar/small_matrices.hpp"

namespace weft::impl {

// By Weft's own code. No target overlaps a source.
struct SmallMatrixTask {
  // Every device takes slots of up to this many rows and columns; see Crossovers for larger ones.
  static constexpr int64_t k_always_small = 16;

  scalar::MatrixOp op;
  DType dtype;
  scalar::MatrixBatch batch;
};

// With LAPACK's meanings, of which cuSOLVER has the same. Hermitian matrices are their lower
// triangles.
enum class Routine : uint8_t {
  getrf,  // a, pivots
  getrs,  // a and pivots from getrf; b, which has the task's shape; with the transpose if `inner`
          // is 1
  laswp,  // b, one column of float64; pivots, `inner` of them
  potrf,  // a
  geqrf,  // a; values, for the scalars of the reflections
  orgqr,  // a; values, `inner` of them
  syevd,  // a, which gets the vectors unless `inner` is 0; values
  gesvd,  // a, which is not wider than tall; values; unless `inner` is 0, b for that many columns
          // of U, and c for Vh
  mend,   // Weft's own, which as_mending() describes
};

// The members of one operand: dense, column-major and `step` bytes apart.
struct LapackOperand {
  std::byte* data = nullptr;
  int64_t step = 0;

  template <class T = void>
  [[nodiscard]] T* at(int64_t member) const {
    return reinterpret_cast<T*>(data + (member * step));
  }
};

// One routine for each member. None of the arrays existed before the call.
struct LapackTask {
  Routine routine = Routine::getrf;
  DType dtype = DType::float32;
  int64_t count = 0;
  int32_t rows = 0;
  int32_t columns = 0;
  int32_t inner = 0;
  LapackOperand a{};
  LapackOperand b{};
  LapackOperand c{};
  LapackOperand values{};
  LapackOperand pivots{};  // int32
  LapackOperand info{};    // one int32

  [[nodiscard]] scalar::Mending as_mending() const {
    return {.count = count,
            .side = rows,
            .columns = columns,
            .matrices = a.data,
            .pivots = pivots.at<int32_t>(0),
            .scales = values.data,
            .flags = c.at<uint8_t>(0),
            .solutions = b.data};
  }

  // A library routine's name is this letter and then name(), such as "cheevd".
  [[nodiscard]] char letter() const {
    return (is_complex(dtype) ? "cz" : "sd")[part_dtype(dtype) == DType::float64 ? 1 : 0];
  }
  [[nodiscard]] const char* name() const {
    constexpr std::array k_real{"getrf", "getrs", "laswp", "potrf",
                                "geqrf", "orgqr", "syevd", "gesvd"};
    constexpr std::array k_complex{"getrf", "getrs", "laswp", "potrf",
                                   "geqrf", "ungqr", "heevd", "gesvd"};
    return (is_complex(dtype) ? k_complex : k_real)[static_cast<size_t>(routine)];
  }
};

}  // namespace weft::impl
