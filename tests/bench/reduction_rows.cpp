// Reductions, plain and fused.
#include <algorithm>
#include <future>
#include <limits>
#include <thread>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/peers.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

constexpr std::int32_t k_all = WEFT_ALL_AXES;

// What the host needs to know of a run of values to give each reduction.
struct Summary {
  double sum = 0;
  double squares = 0;
  double max = -std::numeric_limits<double>::infinity();
  std::int64_t argmax = 0;

  void append(const Summary& later) {
    sum += later.sum;
    squares += later.squares;
    if (later.max > max) {
      max = later.max;
      argmax = later.argmax;
    }
  }
};

template <class Values>
Summary summarise(std::int64_t count, const Values& values) {
  const auto summarise_part = [&](std::int64_t begin, std::int64_t end) {
    Summary part;
    for (std::int64_t index = begin; index < end; ++index) {
      const double value = values(index);
      part.append({value, value * value, value, index});
    }
    return part;
  };
  if (count < (1 << 20)) {
    return summarise_part(0, count);
  }
  const std::int64_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  std::vector<std::future<Summary>> parts(threads);
  for (std::int64_t part = 0; part < threads; ++part) {
    parts[part] = std::async(std::launch::async, summarise_part, count * part / threads,
                             count * (part + 1) / threads);
  }
  Summary whole;
  for (auto& part : parts) {
    whole.append(part.get());
  }
  return whole;
}

double finish(WeftReduction reduction, const Summary& summary, std::int64_t count) {
  const double mean = summary.sum / static_cast<double>(count);
  switch (reduction) {
    case WEFT_REDUCTION_MEAN:
      return mean;
    case WEFT_REDUCTION_VAR:
      return (summary.squares / static_cast<double>(count)) - (mean * mean);
    case WEFT_REDUCTION_MAX:
      return summary.max;
    case WEFT_REDUCTION_ARGMAX:
      return static_cast<double>(summary.argmax);
    default:
      return summary.sum;
  }
}

// Reduces all of `x`, or one axis of a matrix.
Workload reduce(WeftReduction reduction, const Input& x, std::int32_t axis = k_all) {
  const std::int64_t count = axis == k_all ? x.size() : x.shape()[axis];
  const std::int64_t step = axis == 0 ? x.shape()[1] : 1;
  return {.call =
              [=] {
                return make_array(WeftArray_Reduce, reduction, x.get(), &axis,
                                  axis == k_all ? k_all : 1, nullptr);
              },
          .shape = axis == k_all ? Extents{} : Extents{x.shape()[1 - axis]},
          .expected =
              [=](std::int64_t position) {
                const std::int64_t first = axis == 0 ? position : position * count;
                const auto values = [&](std::int64_t i) { return x[first + (i * step)]; };
                return finish(reduction, summarise(count, values), count);
              },
          .bytes_read = x.nbytes()};
}

Workload sum(const Input& x, std::int32_t axis = k_all) {
  return reduce(WEFT_REDUCTION_SUM, x, axis);
}

Workload argmax(const Input& x, std::int32_t axis = k_all) {
  return reduce(WEFT_REDUCTION_ARGMAX, x, axis);
}

Workload variance(const Input& x, std::int32_t axis = k_all) {
  return reduce(WEFT_REDUCTION_VAR, x, axis);
}

Workload sum_with_peers() {
  const Input x = vector_input();
  Workload workload = sum(x);
  workload.peers = sum_peers(x);
  return workload;
}

Workload squared_distance() {
  const Input a = vector_input();
  const Input b = vector_input();
  const ExprPtr expr = make_expr("(a-b)**2", 2);
  return {.call =
              [=] {
                const WeftArray* inputs[] = {a.get(), b.get()};
                return make_array(WeftExpr_Reduce, WEFT_REDUCTION_SUM, expr.get(), inputs, 2,
                                  nullptr, k_all, nullptr);
              },
          .shape = {},
          .expected =
              [=](std::int64_t /*position*/) {
                return summarise(a.size(), [&](std::int64_t i) { return a[i] - b[i]; }).squares;
              },
          .bytes_read = 2 * a.nbytes()};
}

const AddRows k_targets = {
    target_row("fused sum of (a-b)**2", 1.03, squared_distance),
    target_row("sum all", 0.53, sum_with_peers),
    target_row("sum square, axis 0", 0.53, [] { return sum(square_input(), 0); }),
    target_row("sum square, axis 1", 0.53, [] { return sum(square_input(), 1); }),
    target_row("sum N x 4, axis 0", 0.53, [] { return sum(tall_input(4), 0); }),
    target_row("sum N x 4, axis 1", 0.7, [] { return sum(tall_input(4), 1); }),
    target_row("argmax", 0.53, [] { return argmax(vector_input()); }),
    target_row("variance", 0.55, [] { return variance(vector_input()); }),
};

const AddRows k_neighbours = {
    neighbour_row("sum uint8", [] { return sum(vector_input(WEFT_DTYPE_UINT8)); }),
    neighbour_row("sum float64", [] { return sum(vector_input(WEFT_DTYPE_FLOAT64)); }),
    neighbour_row("mean float16",
                  [] { return reduce(WEFT_REDUCTION_MEAN, vector_input(WEFT_DTYPE_FLOAT16)); }),
    neighbour_row("max", [] { return reduce(WEFT_REDUCTION_MAX, vector_input()); }),
    neighbour_row("sum misaligned", [] { return sum(misaligned_input(1)); }),
    neighbour_row("sum reversed", [] { return sum(vector_input().reversed(0)); }),
    neighbour_row("sum rows with gaps", [] { return sum(square_input().slice(1, 1, -2)); }),
    neighbour_row("sum odd matrix, axis 0", [] { return sum(odd_matrix_input(), 0); }),
    neighbour_row("sum odd matrix, axis 1", [] { return sum(odd_matrix_input(), 1); }),
    neighbour_row("sum N x 3, axis 0", [] { return sum(tall_input(3), 0); }),
    neighbour_row("sum N x 3, axis 1", [] { return sum(tall_input(3), 1); }),
    neighbour_row("sum 3 x N, axis 0", [] { return sum(wide_input(3), 0); }),
    neighbour_row("sum 3 x N, axis 1", [] { return sum(wide_input(3), 1); }),
    neighbour_row("sum N x 100, axis 0", [] { return sum(tall_input(100), 0); }),
    neighbour_row("sum N x 100, axis 1", [] { return sum(tall_input(100), 1); }),
    neighbour_row("sum transposed, all", [] { return sum(square_input().transposed()); }),
    neighbour_row("sum transposed, axis 0", [] { return sum(square_input().transposed(), 0); }),
    neighbour_row("sum transposed, axis 1", [] { return sum(square_input().transposed(), 1); }),
    neighbour_row("sum square uint8, axis 0",
                  [] { return sum(square_input(WEFT_DTYPE_UINT8), 0); }),
    neighbour_row("argmax square, axis 0", [] { return argmax(square_input(), 0); }),
    neighbour_row("argmax square, axis 1", [] { return argmax(square_input(), 1); }),
    neighbour_row("argmax transposed, all", [] { return argmax(square_input().transposed()); }),
    neighbour_row("variance square, axis 0", [] { return variance(square_input(), 0); }),
    neighbour_row("variance N x 3, axis 1", [] { return variance(tall_input(3), 1); }),
};

}  // namespace
}  // namespace weft::bench
