// Sorting, top-k and the median.
#include <algorithm>
#include <cmath>
#include <future>
#include <thread>
#include <utility>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

// An array, and its values on the host, which are spread evenly from `low` up to `high`.
struct Sample {
  ArrayPtr array;
  Expected value;
  double low = 0;
  double high = 1;

  [[nodiscard]] double nbytes() const {
    return static_cast<double>(WeftArray_GetNBytes(array.get()));
  }
};

Sample floats(const Extents& shape) {
  const Input x(WEFT_DTYPE_FLOAT32, shape);
  return {x.array(), [x](std::int64_t position) { return x[position]; }};
}

Sample rows_of(std::int64_t length) {
  length = std::min(length, large_size());
  return floats({large_size() / length, length});
}

ArrayPtr evaluate(const std::string& formula, const Input& x) {
  const WeftArray* input = x.get();
  return make_array(WeftExpr_Eval, make_expr(formula, 1).get(), &input, 1);
}

// The product wraps round, so that all 64 bits vary.
Sample wide_integers() {
  const Input x(WEFT_DTYPE_INT64, {large_size() / 2});
  constexpr std::uint64_t k_factor = 6364136223846793005;
  const auto value = [x](std::int64_t position) {
    const std::uint64_t product = static_cast<std::uint64_t>(x[position]) * k_factor;
    return static_cast<double>(static_cast<std::int64_t>(product));
  };
  return {evaluate("a * " + std::to_string(k_factor), x), value, -0x1p63, 0x1p63};
}

Sample narrow_integers() {
  const Input x = vector_input();
  return {make_array(WeftArray_Cast, evaluate("a * 1048576", x).get(), WEFT_DTYPE_INT32),
          [x](std::int64_t position) { return std::floor(x[position] * 0x1p20); }, 0, 0x1p20};
}

using Element = std::pair<double, std::int64_t>;  // a value and its position

Element nth(std::vector<Element> elements, std::int64_t rank) {
  std::nth_element(elements.begin(), elements.begin() + rank, elements.end());
  return elements[rank];
}

// Finds the element of a rank in a long vector, whose positions it first files by value.
class Ranks {
 public:
  explicit Ranks(Sample sample) : sample_(std::move(sample)) {
    const std::int64_t size = WeftArray_GetSize(sample_.array.get());
    const std::int64_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
    std::vector<std::future<Buckets>> filing;
    filing.reserve(threads);
    for (std::int64_t part = 0; part < threads; ++part) {
      filing.push_back(std::async(std::launch::async, &Ranks::file, this, size * part / threads,
                                  size * (part + 1) / threads));
    }
    for (auto& part : filing) {
      parts_.push_back(part.get());
    }
  }

  [[nodiscard]] Element at(std::int64_t rank) const {
    int bucket = 0;
    for (; rank >= size_of(bucket); ++bucket) {
      rank -= size_of(bucket);
    }
    std::vector<Element> elements;
    for (const Buckets& part : parts_) {
      for (const std::uint32_t position : part[bucket]) {
        elements.emplace_back(sample_.value(position), position);
      }
    }
    return nth(std::move(elements), rank);
  }

 private:
  static constexpr int k_buckets = 4096;
  using Buckets = std::vector<std::vector<std::uint32_t>>;

  [[nodiscard]] Buckets file(std::int64_t first, std::int64_t last) const {
    Buckets buckets(k_buckets + 1);
    const double scale = k_buckets / (sample_.high - sample_.low);
    for (std::int64_t position = first; position < last; ++position) {
      const auto bucket = static_cast<int>((sample_.value(position) - sample_.low) * scale);
      buckets[bucket].push_back(static_cast<std::uint32_t>(position));
    }
    return buckets;
  }

  [[nodiscard]] std::int64_t size_of(int bucket) const {
    std::int64_t size = 0;
    for (const Buckets& part : parts_) {
      size += std::ssize(part[bucket]);
    }
    return size;
  }

  Sample sample_;
  std::vector<Buckets> parts_;
};

// The element at each row-major position of the sorted array.
std::function<Element(std::int64_t)> sorted_elements(const Sample& x) {
  const Extents shape = shape_of(x.array);
  if (shape.size() == 1) {
    return [ranks = std::make_shared<Ranks>(x)](std::int64_t rank) { return ranks->at(rank); };
  }
  return [x, length = shape.back()](std::int64_t position) {
    std::vector<Element> row(length);
    for (std::int64_t column = 0; column < length; ++column) {
      row[column] = {x.value((position / length * length) + column), column};
    }
    return nth(std::move(row), position % length);
  };
}

Workload sort(const Sample& x) {
  return {[x] { return make_array(WeftArray_Sort, x.array.get(), -1, 0); }, shape_of(x.array),
          [at = sorted_elements(x)](std::int64_t position) { return at(position).first; },
          x.nbytes()};
}

Workload argsort(const Sample& x) {
  return {[x] { return make_array(WeftArray_ArgSort, x.array.get(), -1, 0); }, shape_of(x.array),
          [at = sorted_elements(x)](std::int64_t position) {
            return static_cast<double>(at(position).second);
          },
          x.nbytes()};
}

Workload top(std::int64_t k) {
  const Sample x = floats({large_size()});
  const auto call = [=] {
    WeftArray* values = nullptr;
    WeftArray* indices = nullptr;
    check(WeftArray_TopK(x.array.get(), k, 0, 0, &values, &indices));
    WeftArray_Release(indices);
    return ArrayPtr(values, WeftArray_Release);
  };
  return {
      call,
      {k},
      [at = sorted_elements(x)](std::int64_t rank) { return at(large_size() - 1 - rank).first; },
      x.nbytes()};
}

// Along the last axis, whose extent is even.
Workload median(const Sample& x) {
  Extents shape = shape_of(x.array);
  const std::int64_t length = shape.back();
  shape.pop_back();
  shape.insert(shape.begin(), 1);
  const auto call = [x] {
    const double half = 0.5;
    const std::int32_t axis = -1;
    return make_array(WeftArray_Quantile, x.array.get(), &half, 1, &axis, 1, nullptr);
  };
  const auto expected = [length, at = sorted_elements(x)](std::int64_t row) {
    const std::int64_t middle = (row * length) + (length / 2);
    return (at(middle - 1).first + at(middle).first) / 2;
  };
  return {call, shape, expected, x.nbytes()};
}

const AddRows k_rows = {
    target_row("sort", 11.8, [] { return sort(floats({large_size()})); }),
    target_row("sort int64", 16.5, [] { return sort(wide_integers()); }),
    target_row("sort int32 below 2^20", 9.8, [] { return sort(narrow_integers()); }),
    target_row("argsort", 17, [] { return argsort(floats({large_size()})); }),
    target_row("sort rows of 1024", 6, [] { return sort(rows_of(1024)); }),
    target_row("sort rows of 32", 2.6, [] { return sort(rows_of(32)); }),
    target_row("top 100", 1.6, [] { return top(100); }),
    target_row("median", 2.5, [] { return median(floats({large_size()})); }),

    neighbour_row("sort rows of 4096", [] { return sort(rows_of(4096)); }),
    neighbour_row("sort rows of 16384", [] { return sort(rows_of(16384)); }),
    neighbour_row("argsort rows of 1024", [] { return argsort(rows_of(1024)); }),
    neighbour_row("top quarter", [] { return top(large_size() / 4); }),
    neighbour_row("median of rows of 16384", [] { return median(rows_of(16384)); }),
};

}  // namespace
}  // namespace weft::bench
