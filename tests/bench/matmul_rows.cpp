// Matrix products. The square ones are limited by arithmetic, so their share of the bandwidth
// limit says little; the thin ones are limited by memory.
#include <cstdio>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

// `a` is a matrix or a batch of them, and `b` is one matrix.
Workload product(const Input& a, const Input& b) {
  const std::int64_t depth = b.shape()[0];
  const std::int64_t columns = b.shape()[1];
  Extents shape = a.shape();
  shape.back() = columns;
  const auto expected = [=](std::int64_t position) {
    double sum = 0;
    for (std::int64_t i = 0; i < depth; ++i) {
      sum += a[(position / columns * depth) + i] * b[(i * columns) + (position % columns)];
    }
    return sum;
  };
  return {.call = [=] { return make_array(WeftArray_MatMul, a.get(), b.get()); },
          .shape = shape,
          .expected = expected,
          .bytes_read = a.nbytes() + b.nbytes()};
}

// 4096 x 4096 on a GPU.
Workload square_times_transposed(WeftDType dtype) {
  const Extents shape(2, square_side() / 4);
  return product(Input(dtype, shape), Input(dtype, shape).transposed());
}

Workload square_times_column() {
  return product(square_input(), Input(WEFT_DTYPE_FLOAT32, {square_side(), 1}));
}

Workload batch_times_matrix() {
  return product(Input(WEFT_DTYPE_FLOAT32, {large_size() / 1024, 32, 32}),
                 Input(WEFT_DTYPE_FLOAT32, {32, 32}));
}

Row blas_row(std::string name, std::function<Workload()> make) {
  Row row = neighbour_row(std::move(name), std::move(make));
  row.run = [measure = row.run](const std::string& title) {
    WeftText* description = nullptr;
    WeftError* absence =
        WeftLibrary_Describe(on_gpu() ? WEFT_LIBRARY_CUBLAS : WEFT_LIBRARY_OPENBLAS, &description);
    WeftText_Release(description);
    if (absence == nullptr) {
      measure(title);
    } else {
      std::printf("%-40s skipped: %s\n", title.c_str(), WeftError_GetMessage(absence));
      WeftError_Release(absence);
    }
  };
  return row;
}

const AddRows k_rows = {
    blas_row("matmul, float32", [] { return square_times_transposed(WEFT_DTYPE_FLOAT32); }),
    blas_row("matmul, float16", [] { return square_times_transposed(WEFT_DTYPE_FLOAT16); }),
    blas_row("matmul, float64", [] { return square_times_transposed(WEFT_DTYPE_FLOAT64); }),
    blas_row("matmul, square by a column", square_times_column),
    blas_row("matmul, batch of 32 x 32 by one", batch_times_matrix),
};

}  // namespace
}  // namespace weft::bench
