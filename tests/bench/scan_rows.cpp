// Scans, segments and runs of keys.
#include <algorithm>
#include <future>

#include "tests/bench/input.hpp"
#include "tests/bench/machine.hpp"
#include "tests/bench/workload.hpp"

namespace weft::bench {
namespace {

// Sums over ranges of a row-major input, quick however long they are.
class RangeSums {
 public:
  // Of every `step`th element from any start.
  RangeSums(Input x, std::int64_t step) : x_(std::move(x)), step_(step) {
    const std::int64_t stretches = x_.size() / step_ / k_stretch;
    sums_.resize(stretches * step_);
    std::vector<std::future<void>> workers(k_threads);
    for (std::int64_t thread = 0; thread < k_threads; ++thread) {
      workers[thread] = std::async(std::launch::async, [=, this] {
        for (std::int64_t i = thread; i < std::ssize(sums_); i += k_threads) {
          sums_[i] = add_up((i / step_ * step_ * k_stretch) + (i % step_), k_stretch);
        }
      });
    }
  }

  double operator()(std::int64_t first, std::int64_t count) const {
    double sum = 0;
    while (count > 0) {
      const std::int64_t row = first / step_;
      const std::int64_t taken = std::min(count, k_stretch - (row % k_stretch));
      sum += taken == k_stretch ? sums_[(row / k_stretch * step_) + (first % step_)]
                                : add_up(first, taken);
      first += taken * step_;
      count -= taken;
    }
    return sum;
  }

 private:
  static constexpr std::int64_t k_stretch = 1 << 15;
  static constexpr std::int64_t k_threads = 16;

  double add_up(std::int64_t first, std::int64_t count) const {
    double sum = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      sum += x_[first + (i * step_)];
    }
    return sum;
  }

  Input x_;
  std::int64_t step_;
  std::vector<double> sums_;
};

Workload cumulative_sum(const Input& x, std::int32_t axis = 0) {
  const std::int64_t length = x.shape()[axis];
  const std::int64_t step = axis == 0 ? x.size() / length : 1;
  const RangeSums sums(x, step);
  return {
      .call =
          [=] { return make_array(WeftArray_Scan, WEFT_REDUCTION_SUM, x.get(), axis, nullptr); },
      .shape = x.shape(),
      .expected =
          [=](std::int64_t position) {
            const std::int64_t before = position / step % length;
            return sums(position - (before * step), before + 1);
          },
      .bytes_read = x.nbytes()};
}

Workload moving_average() {
  static constexpr double k_factor = 0.875;
  constexpr std::int64_t k_memory = 300;  // Steps further back are lost in rounding.
  const Input x = vector_input();
  const ArrayPtr factor =
      make_array(WeftArray_Scalar, WEFT_DTYPE_FLOAT64, &k_factor, WEFT_SCALAR_WEAK);
  return {.call =
              [=] {
                return make_array(WeftArray_LinearScan, factor.get(), x.get(), nullptr, 0, nullptr);
              },
          .shape = x.shape(),
          .expected =
              [=](std::int64_t position) {
                double y = 0;
                for (auto i = std::max<std::int64_t>(position - k_memory, 0); i <= position; ++i) {
                  y = (k_factor * y) + x[i];
                }
                return y;
              },
          .bytes_read = x.nbytes()};
}

// The offsets of segments that cover large_size() elements.
struct Segments {
  explicit Segments(Extents offsets)
      : host(std::make_shared<const Extents>(std::move(offsets))), count(std::ssize(*host) - 1) {
    const std::int64_t size = count + 1;
    device = make_array(WeftArray_FromHost, stream(), WEFT_DTYPE_INT64, &size, 1, host->data(),
                        size * sizeof(std::int64_t));
  }

  std::int64_t start(std::int64_t segment) const { return (*host)[segment]; }
  std::int64_t length(std::int64_t segment) const { return start(segment + 1) - start(segment); }
  std::int64_t holding(std::int64_t position) const {
    return std::ranges::upper_bound(*host, position) - host->begin() - 1;
  }

  // Each element's segment number, as int32.
  ArrayPtr keys() const {
    std::vector<std::int32_t> numbers(large_size());
    for (std::int32_t segment = 0; segment < count; ++segment) {
      std::fill_n(numbers.begin() + start(segment), length(segment), segment);
    }
    const std::int64_t size = large_size();
    return make_array(WeftArray_FromHost, stream(), WEFT_DTYPE_INT32, &size, 1, numbers.data(),
                      size * sizeof(std::int32_t));
  }

  double nbytes() const { return static_cast<double>(WeftArray_GetNBytes(device.get())); }

  std::shared_ptr<const Extents> host;
  std::int64_t count;
  ArrayPtr device;
};

Segments even(std::int64_t length) {
  Extents offsets;
  for (std::int64_t offset = 0; offset < large_size(); offset += length) {
    offsets.push_back(offset);
  }
  offsets.push_back(large_size());
  return Segments(std::move(offsets));
}

// One segment has half of the elements, the next a sixth, and so on down to single ones.
Segments uneven() {
  Extents offsets{0};
  for (std::int64_t rank = 1; offsets.back() < large_size(); ++rank) {
    offsets.push_back(offsets.back() + std::max<std::int64_t>(large_size() / rank / (rank + 1), 1));
  }
  return Segments(std::move(offsets));
}

Workload segmented_sum(const Segments& segments) {
  const Input x = vector_input();
  const RangeSums sums(x, 1);
  return {.call =
              [=] {
                return make_array(WeftArray_SegmentedReduce, WEFT_REDUCTION_SUM, x.get(),
                                  segments.device.get(), 0, nullptr);
              },
          .shape = {segments.count},
          .expected = [=](std::int64_t i) { return sums(segments.start(i), segments.length(i)); },
          .bytes_read = x.nbytes() + segments.nbytes()};
}

Workload segmented_cumulative_sum(const Segments& segments) {
  const Input x = vector_input();
  const RangeSums sums(x, 1);
  return {.call =
              [=] {
                return make_array(WeftArray_SegmentedScan, WEFT_REDUCTION_SUM, x.get(),
                                  segments.device.get(), 0, nullptr);
              },
          .shape = x.shape(),
          .expected =
              [=](std::int64_t position) {
                const std::int64_t start = segments.start(segments.holding(position));
                return sums(start, position - start + 1);
              },
          .bytes_read = x.nbytes() + segments.nbytes()};
}

Workload sum_by_key(const Segments& segments) {
  const Input x = vector_input();
  const RangeSums sums(x, 1);
  const ArrayPtr keys = segments.keys();
  return {.call =
              [=] {
                return make_array(WeftArray_ReduceByKey, WEFT_REDUCTION_SUM, x.get(), keys.get(), 0,
                                  nullptr, nullptr);
              },
          .shape = {segments.count},
          .expected = [=](std::int64_t i) { return sums(segments.start(i), segments.length(i)); },
          .bytes_read = 2 * x.nbytes()};
}

Workload run_lengths(const Segments& segments) {
  const ArrayPtr keys = segments.keys();
  const auto counts_of = [](const WeftArray* x, WeftArray** counts) {
    return WeftArray_RunLengthEncode(x, nullptr, counts, nullptr);
  };
  return {.call = [=] { return make_array(counts_of, keys.get()); },
          .shape = {segments.count},
          .expected = [=](std::int64_t i) { return static_cast<double>(segments.length(i)); },
          .bytes_read = static_cast<double>(WeftArray_GetNBytes(keys.get()))};
}

const AddRows k_rows = {
    target_row("cumulative sum", 1.55, [] { return cumulative_sum(vector_input()); }),
    target_row("cumulative sum, square, axis 0", 1.3,
               [] { return cumulative_sum(square_input()); }),
    target_row("cumulative sum, square, axis 1", 1.2,
               [] { return cumulative_sum(square_input(), 1); }),

    neighbour_row("cumulative sum, misaligned", [] { return cumulative_sum(misaligned_input(1)); }),
    neighbour_row("cumulative sum, float64",
                  [] { return cumulative_sum(vector_input(WEFT_DTYPE_FLOAT64)); }),
    neighbour_row("cumulative sum, odd sides, axis 0",
                  [] { return cumulative_sum(odd_matrix_input()); }),
    neighbour_row("cumulative sum, odd sides, axis 1",
                  [] { return cumulative_sum(odd_matrix_input(), 1); }),
    neighbour_row("cumulative sum, N x 4, axis 0", [] { return cumulative_sum(tall_input(4)); }),
    neighbour_row("cumulative sum, N x 4, axis 1", [] { return cumulative_sum(tall_input(4), 1); }),
    neighbour_row("cumulative sum, N x 64, axis 0", [] { return cumulative_sum(tall_input(64)); }),
    neighbour_row("cumulative sum, 4 x N, axis 0", [] { return cumulative_sum(wide_input(4)); }),
    neighbour_row("linear scan, one factor", moving_average),
    neighbour_row("segmented sum, 10 each", [] { return segmented_sum(even(10)); }),
    neighbour_row("segmented sum, 1000 each", [] { return segmented_sum(even(1000)); }),
    neighbour_row("segmented sum, uneven", [] { return segmented_sum(uneven()); }),
    neighbour_row("segmented scan, 1000 each", [] { return segmented_cumulative_sum(even(1000)); }),
    neighbour_row("segmented scan, uneven", [] { return segmented_cumulative_sum(uneven()); }),
    neighbour_row("sum by key, 1000 each", [] { return sum_by_key(even(1000)); }),
    neighbour_row("sum by key, uneven", [] { return sum_by_key(uneven()); }),
    neighbour_row("run lengths, 10 each", [] { return run_lengths(even(10)); }),
    neighbour_row("run lengths, uneven", [] { return run_lengths(uneven()); }),
};

}  // namespace
}  // namespace weft::bench
