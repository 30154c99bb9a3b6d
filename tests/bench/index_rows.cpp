// Selection, take and scatter.
#include <algorithm>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

constexpr WeftDType k_int64 = WEFT_DTYPE_INT64;

ArrayPtr evaluate(const std::string& formula, const Input& a) {
  const WeftArray* input = a.get();
  return make_array(WeftExpr_Eval, make_expr(formula, 1).get(), &input, 1);
}

// True for some share of the elements.
struct Mask {
  Mask(const Extents& shape, double share) {
    const Input draws(WEFT_DTYPE_UINT8, shape);
    const int bound = static_cast<int>(256 * share);
    array = evaluate("a < " + std::to_string(bound), draws);
    for (std::int64_t i = 0, size = draws.size(); i < size; ++i) {
      if (count % k_spacing == 0) {
        landmarks->resize(count / k_spacing);
        landmarks->push_back(i);
      }
      count += draws[i] < bound ? 1 : 0;
    }
    position_of = [draws, bound, landmarks = landmarks](std::int64_t number) {
      std::int64_t position = (*landmarks)[number / k_spacing];
      for (std::int64_t left = number % k_spacing; left > 0;) {
        left -= draws[++position] < bound ? 1 : 0;
      }
      return position;
    };
  }

  static constexpr std::int64_t k_spacing = 4096;

  ArrayPtr array;
  std::int64_t count = 0;
  // The position of every k_spacing-th true element, and of any.
  std::shared_ptr<Extents> landmarks = std::make_shared<Extents>();
  std::function<std::int64_t(std::int64_t)> position_of;
};

// Uniform below `extent`.
struct Indices {
  Indices(std::int64_t count, std::int64_t below, WeftDType dtype)
      : draws(k_int64, {count}),
        extent(below),
        array(make_array(WeftArray_Cast, evaluate("a % " + std::to_string(extent), draws).get(),
                         dtype)) {}

  std::int64_t operator[](std::int64_t i) const {
    return static_cast<std::int64_t>(draws[i]) % extent;
  }
  double nbytes() const { return static_cast<double>(WeftArray_GetNBytes(array.get())); }

  Input draws;
  std::int64_t extent;
  ArrayPtr array;
};

Workload select(const Input& x, double share = 0.5) {
  const std::int64_t rows = x.shape()[0];
  const std::int64_t length = x.size() / rows;
  const Mask mask({rows}, share);
  Extents shape = x.shape();
  shape[0] = mask.count;
  return {
      .call = [=] { return make_array(WeftArray_Select, x.get(), mask.array.get()); },
      .shape = shape,
      .expected =
          [=](std::int64_t i) { return x[(mask.position_of(i / length) * length) + (i % length)]; },
      .bytes_read = x.nbytes() + static_cast<double>(rows)};
}

Workload nonzero(const Extents& shape) {
  const Mask mask(shape, 0.5);
  const auto rank = static_cast<std::int64_t>(shape.size());
  return {.call = [=] { return make_array(WeftArray_NonZero, mask.array.get(), 0); },
          .shape = {rank, mask.count},
          .expected =
              [=](std::int64_t i) {
                const std::int64_t position = mask.position_of(i % mask.count);
                const bool is_last_axis = i / mask.count == rank - 1;
                return is_last_axis ? position % shape.back() : position / shape.back();
              },
          .bytes_read = static_cast<double>(large_size())};
}

// A quarter as many rows as there are.
Workload take(const Input& x) {
  const std::int64_t rows = x.shape()[0];
  const std::int64_t length = x.size() / rows;
  const Indices indices(rows / 4, rows, k_int64);
  Extents shape = x.shape();
  shape[0] = rows / 4;
  return {
      .call = [=] { return make_array(WeftArray_Take, x.get(), indices.array.get(), 0, 0); },
      .shape = shape,
      .expected = [=](std::int64_t i) { return x[(indices[i / length] * length) + (i % length)]; },
      .bytes_read = indices.nbytes() + (x.nbytes() / 4)};
}

Workload scatter(WeftScatter how, const Input& values, std::int64_t slots,
                 std::uint64_t flags = 0) {
  const std::int64_t rows = values.shape()[0];
  const std::int64_t length = values.size() / rows;
  const Indices indices(rows, slots, WEFT_DTYPE_INT32);
  Extents shape = values.shape();
  shape[0] = slots;

  const auto results = std::make_shared<std::vector<double>>(slots * length);
  for (std::int64_t row = 0; row < rows; ++row) {
    double* result = &(*results)[indices[row] * length];
    for (std::int64_t i = 0; i < length; ++i) {
      const double value = values[(row * length) + i];
      result[i] = how == WEFT_SCATTER_ADD ? result[i] + value : std::max(result[i], value);
    }
  }
  return {.call =
              [=] {
                const ArrayPtr into = make_array(WeftArray_Zeros, stream(), values.dtype(),
                                                 shape.data(), static_cast<int>(shape.size()));
                const WeftArray* list = indices.array.get();
                check(WeftArray_ScatterInto(how, values.get(), &list, 1, 0, flags, into.get()));
                return into;
              },
          .shape = shape,
          .expected = [results](std::int64_t i) { return (*results)[i]; },
          .bytes_read = values.nbytes() + indices.nbytes()};
}

Workload scatter_add(const Input& values, std::int64_t slots, std::uint64_t flags = 0) {
  return scatter(WEFT_SCATTER_ADD, values, slots, flags);
}

const AddRows k_targets = {
    target_row("select, half true", 1.6, [] { return select(vector_input()); }),
    target_row("nonzero, half true", 1.3, [] { return nonzero({large_size()}); }),
    target_row("scatter-add, 1000 slots", 1.6, [] { return scatter_add(vector_input(), 1000); }),
    target_row("take, random int64 indices", 3.5, [] { return take(vector_input()); }),
};

const AddRows k_neighbours = {
    neighbour_row("select, 1 in 64 true", [] { return select(vector_input(), 1.0 / 64); }),
    neighbour_row("select rows of 16", [] { return select(tall_input(16)); }),
    neighbour_row("nonzero, square", [] { return nonzero({square_side(), square_side()}); }),
    neighbour_row("take rows of 64", [] { return take(tall_input(64)); }),
    neighbour_row("scatter-add, float64, 4 slots",
                  [] { return scatter_add(vector_input(WEFT_DTYPE_FLOAT64), 4); }),
    neighbour_row("scatter-add, uint8, 1000 slots",
                  [] { return scatter_add(vector_input(WEFT_DTYPE_UINT8), 1000); }),
    neighbour_row("scatter-add, many slots",
                  [] { return scatter_add(vector_input(), large_size() / 256); }),
    neighbour_row("scatter-add, rows of 16", [] { return scatter_add(tall_input(16), 256); }),
    neighbour_row("scatter-add, repeatable",
                  [] { return scatter_add(vector_input(), 1000, WEFT_INDEX_REPEATABLE); }),
    neighbour_row("scatter-max, 1000 slots",
                  [] { return scatter(WEFT_SCATTER_MAX, vector_input(), 1000); }),
};

}  // namespace
}  // namespace weft::bench
