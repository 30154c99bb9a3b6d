// Elementwise operations, copies, casts and fused expressions.
#include <cmath>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

constexpr WeftDType k_uint8 = WEFT_DTYPE_UINT8;
constexpr WeftDType k_float16 = WEFT_DTYPE_FLOAT16;
constexpr WeftDType k_float32 = WEFT_DTYPE_FLOAT32;
constexpr WeftDType k_float64 = WEFT_DTYPE_FLOAT64;

// `b` has the shape of `a` or of its rows.
Workload add(const Input& a, const Input& b) {
  return {.call = [=] { return make_array(WeftArray_Binary, WEFT_OP_ADD, a.get(), b.get()); },
          .shape = a.shape(),
          .expected = [=](std::int64_t i) { return a[i] + b[i % b.size()]; },
          .bytes_read = a.nbytes() + b.nbytes()};
}

Workload add_vectors(WeftDType dtype) {
  return add(vector_input(dtype), vector_input(dtype));
}

Workload add_row(const Input& matrix) {
  return add(matrix, Input(matrix.dtype(), {matrix.shape()[1]}));
}

Workload add_column(const Input& matrix) {
  const Input column(matrix.dtype(), {matrix.shape()[0], 1});
  Workload workload = add(matrix, column);
  workload.expected = [=](std::int64_t i) { return matrix[i] + column[i / matrix.shape()[1]]; };
  return workload;
}

Workload add_into(const Input& a, const Input& b, const Input& into) {
  Workload workload = add(a, b);
  workload.call = [=] {
    check(WeftArray_BinaryInto(WEFT_OP_ADD, a.get(), b.get(), into.get()));
    return into.array();
  };
  return workload;
}

// A square without its border: its rows are misaligned and have gaps between them.
Input interior() {
  return square_input().slice(0, 1, -1).slice(1, 1, -1);
}

Workload cast(const Input& x, WeftDType dtype) {
  return {.call = [=] { return make_array(WeftArray_Cast, x.get(), dtype); },
          .shape = x.shape(),
          .expected = [=](std::int64_t i) { return x[i]; },
          .bytes_read = x.nbytes()};
}

Workload copy(const Input& x) {
  Workload workload = cast(x, x.dtype());
  workload.call = [=] { return make_array(WeftArray_Copy, x.get()); };
  return workload;
}

Workload copy_every_other() {
  const Input whole = vector_input();
  Workload workload = copy(whole.slice(0, 0, INT64_MAX, 2));
  workload.bytes_read = whole.nbytes();  // The gaps share cache lines with the elements.
  return workload;
}

Workload exponential(const Input& x) {
  return {.call = [=] { return make_array(WeftArray_Unary, WEFT_OP_EXP, x.get()); },
          .shape = x.shape(),
          .expected = [=](std::int64_t i) { return std::exp(x[i]); },
          .bytes_read = x.nbytes()};
}

Workload fused(WeftDType dtype) {
  const Input a = vector_input(dtype);
  const Input b = vector_input(dtype);
  const Input c = vector_input(dtype);
  const Input d = vector_input(dtype);
  const ExprPtr expr = make_expr("a*b + c*sin(d)", 4);
  return {.call =
              [=] {
                const WeftArray* inputs[] = {a.get(), b.get(), c.get(), d.get()};
                return make_array(WeftExpr_Eval, expr.get(), inputs, 4);
              },
          .shape = a.shape(),
          .expected = [=](std::int64_t i) { return (a[i] * b[i]) + (c[i] * std::sin(d[i])); },
          .bytes_read = 4 * a.nbytes()};
}

const AddRows k_targets = {
    target_row("add float32", 1.5, [] { return add_vectors(k_float32); }),
    target_row("add uint8", 0.4, [] { return add_vectors(k_uint8); }),
    target_row("add square + row", 1.1, [] { return add_row(square_input()); }),
    target_row("add square + transposed", 1.6,
               [] { return add(square_input(), square_input().transposed()); }),
    target_row("copy transposed", 1.2, [] { return copy(square_input().transposed()); }),
    target_row("cast to float16", 0.78, [] { return cast(vector_input(), k_float16); }),
    target_row("fused a*b + c*sin(d)", 2.5, [] { return fused(k_float32); }),
};

const AddRows k_neighbours = {
    neighbour_row("add float16", [] { return add_vectors(k_float16); }),
    neighbour_row("add float64", [] { return add_vectors(k_float64); }),
    neighbour_row("add float32 + uint8", [] { return add(vector_input(), vector_input(k_uint8)); }),
    neighbour_row("add odd size", [] { return add(odd_matrix_input(), odd_matrix_input()); }),
    neighbour_row("add misaligned", [] { return add(misaligned_input(1), misaligned_input(2)); }),
    neighbour_row("add misaligned uint8",
                  [] { return add(misaligned_input(1, k_uint8), misaligned_input(6, k_uint8)); }),
    neighbour_row("add into misaligned",
                  [] { return add_into(vector_input(), vector_input(), misaligned_input(1)); }),
    neighbour_row("add reversed", [] { return add(vector_input(), vector_input().reversed(0)); }),
    neighbour_row("add interiors", [] { return add(interior(), interior()); }),
    neighbour_row("add odd matrix + row", [] { return add_row(odd_matrix_input()); }),
    neighbour_row("add square + column", [] { return add_column(square_input()); }),
    neighbour_row("add N x 3 + row", [] { return add_row(tall_input(3)); }),
    neighbour_row("add N x 3 + column", [] { return add_column(tall_input(3)); }),
    neighbour_row("copy every other", copy_every_other),
    neighbour_row("copy transposed odd matrix",
                  [] { return copy(odd_matrix_input().transposed()); }),
    neighbour_row("copy transposed uint8", [] { return copy(square_input(k_uint8).transposed()); }),
    neighbour_row("copy transposed N x 3", [] { return copy(tall_input(3).transposed()); }),
    neighbour_row("copy transposed 3 x N", [] { return copy(wide_input(3).transposed()); }),
    neighbour_row("cast uint8 to float32", [] { return cast(vector_input(k_uint8), k_float32); }),
    neighbour_row("exp float32", [] { return exponential(vector_input()); }),
    neighbour_row("fused a*b + c*sin(d), float64", [] { return fused(k_float64); }),
};

}  // namespace
}  // namespace weft::bench
