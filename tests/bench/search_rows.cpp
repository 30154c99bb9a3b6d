// Histograms, searches and distinct values.
#include <algorithm>
#include <cmath>
#include <weft/weft.hpp>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

constexpr std::int64_t k_million = std::int64_t{1} << 20;

Array shared(const Input& x) {
  WeftArray_Retain(x.get());
  return Array::adopt(const_cast<WeftArray*>(x.get()));
}

ArrayPtr owned(Array array) {
  return {array.release(), WeftArray_Release};
}

// What falls in each of `bins` bins on (0, top). Both are powers of two, so the edges are exact.
std::vector<double> totals_of(const Input& x, std::int64_t bins, double top, bool weighted) {
  std::vector<double> totals(bins);
  const std::int64_t size = x.size();
  for (std::int64_t i = 0; i < size; ++i) {
    const double value = x[i];
    totals[static_cast<std::int64_t>(value / top * static_cast<double>(bins))] +=
        weighted ? value : 1;
  }
  return totals;
}

// If it is weighted, each value is its own weight.
Workload even_bins(const Input& x, std::int64_t bins, double top = 1, bool weighted = false) {
  const Array samples = shared(x);
  return {
      .call = [=] { return owned(histogram(samples, bins, 0, top, weighted ? samples : Array())); },
      .shape = {bins},
      .expected = [totals = totals_of(x, bins, top, weighted)](auto i) { return totals[i]; },
      .bytes_read = x.nbytes()};
}

Workload given_edges(const Input& x, std::int64_t bins) {
  const Array edges = linspace(shared(x).stream(), 0, 1, bins + 1, DType::float32);
  Workload workload = even_bins(x, bins);
  workload.call = [=, samples = shared(x)] { return owned(histogram(samples, edges)); };
  return workload;
}

Workload all_equal(std::int64_t bins) {
  const Array x = full_like(shared(vector_input()), 0.5);
  const auto size = static_cast<double>(x.size());
  return {.call = [=] { return owned(histogram(x, bins, 0.5, 1)); },
          .shape = {bins},
          .expected = [=](std::int64_t i) { return i == 0 ? size : 0; },
          .bytes_read = static_cast<double>(x.nbytes())};
}

Workload search(const Input& x, std::int64_t length, DType dtype = DType::float32) {
  const Array values = shared(x);
  const Array sorted = linspace(values.stream(), 0, 1, length + 1, dtype)[{0, length}];
  return {.call = [=] { return owned(searchsorted(sorted, values)); },
          .shape = x.shape(),
          .expected = [=](std::int64_t i) { return std::ceil(x[i] * static_cast<double>(length)); },
          .bytes_read = x.nbytes()};
}

// The random floats times `range`, a power of two, rounded down.
Workload distinct(std::int64_t range, DType dtype, bool counting = false) {
  const Input x = vector_input();
  const Array values = floor(shared(x) * range).cast(dtype);
  std::vector<double> wanted;
  const std::vector<double> totals = totals_of(x, range, 1, false);
  for (std::int64_t value = 0; value < range; ++value) {
    if (totals[value] > 0) {
      wanted.push_back(counting ? totals[value] : static_cast<double>(value));
    }
  }
  // The checks read few dtypes, and the result is small beside the input.
  const auto call = [=] {
    return owned(counting ? unique_counts(values).counts : unique(values).cast<std::int64_t>());
  };
  return {.call = call,
          .shape = {std::ssize(wanted)},
          .expected = [=](std::int64_t i) { return wanted[i]; },
          .bytes_read = static_cast<double>(values.nbytes())};
}

const AddRows k_rows = {
    target_row("histogram, 256 bins", 0.7, [] { return even_bins(vector_input(), 256); }),
    target_row("searchsorted in 2^20 edges", 15, [] { return search(vector_input(), k_million); }),
    target_row("unique, int32 below 2^20", 4, [] { return distinct(k_million, DType::int32); }),

    neighbour_row("unique with counts, int32",
                  [] { return distinct(k_million, DType::int32, true); }),
    neighbour_row("unique, float32", [] { return distinct(k_million, DType::float32); }),
    neighbour_row("histogram, 2^15 bins", [] { return even_bins(vector_input(), 1 << 15); }),
    neighbour_row("histogram, 2^20 bins", [] { return even_bins(vector_input(), k_million); }),
    neighbour_row("histogram, all equal", [] { return all_equal(256); }),
    neighbour_row("histogram, all equal, 2^20 bins", [] { return all_equal(k_million); }),
    neighbour_row("histogram, weighted", [] { return even_bins(vector_input(), 256, 1, true); }),
    neighbour_row("histogram, uint8",
                  [] { return even_bins(vector_input(WEFT_DTYPE_UINT8), 256, 256); }),
    neighbour_row("histogram, 257 given edges", [] { return given_edges(vector_input(), 256); }),
    neighbour_row("searchsorted in 256 edges", [] { return search(vector_input(), 256); }),
    neighbour_row("searchsorted in 2^20 float64 edges",
                  [] { return search(vector_input(), k_million, DType::float64); }),
};

}  // namespace
}  // namespace weft::bench
