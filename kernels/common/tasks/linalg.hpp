#pragma once

#include <limits>

#include "kernels/common/iteration_space.hpp"
#include "kernels/common/tasks/operands.hpp"

namespace weft::impl {

// BLAS counts in 32 bits.
inline constexpr int64_t k_longest_matrix_side = std::numeric_limits<int32_t>::max();

// A matrix as BLAS takes it: contiguous lines, which are its rows or else its columns.
struct Matrix {
  std::byte* data;
  bool by_columns;
  int32_t pitch;  // between lines, in elements; at least their length

  [[nodiscard]] Matrix transposed() const { return {data, !by_columns, pitch}; }
};

// c = a @ b at each position of the batch. `a` is rows x depth and `b` is depth x columns.
struct MatMulTask {
  struct Matrices {
    Matrix a;
    Matrix b;
    Matrix c;  // by rows
  };

  DType dtype;
  int32_t rows;
  int32_t columns;
  int32_t depth;
  Matrices first;
  IterationSpace batch;  // collapsed; the strides of a, b and c, none negative

  // The matrices at a row-major position of the batch.
  [[nodiscard]] Matrices at(int64_t position) const {
    Matrices matrices = first;
    for (int axis = batch.rank() - 1; axis >= 0; --axis) {
      const int64_t scale = (position % batch.shape[axis]) * item_size(dtype);
      matrices.a.data += scale * batch.strides[0][axis];
      matrices.b.data += scale * batch.strides[1][axis];
      matrices.c.data += scale * batch.strides[2][axis];
      position /= batch.shape[axis];
    }
    return matrices;
  }

  // The multiplications in one product.
  [[nodiscard]] double work() const { return static_cast<double>(rows) * columns * depth; }
};

}  // namespace weft::impl
