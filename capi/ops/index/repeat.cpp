#include "capi/ops/index/repeat.hpp"

#include <functional>
#include <numeric>

#include "capi/ops/core/destination.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/core/range_checks.hpp"
#include "capi/ops/core/transfer.hpp"
#include "capi/ops/core/views.hpp"
#include "capi/ops/index/index.hpp"
#include "capi/ops/scan/scan.hpp"

namespace weft::impl {
namespace {

constexpr const char* k_complaint = "Repeat met the count {value}, which is negative";
// More than any array holds, and little enough that an estimate tells it from an overflow.
constexpr double k_too_long = 0x1p62;

void check_counts(const Array& counts, int64_t extent) {
  if (!is_integer(counts.dtype)) {
    refuse("counts has dtype ", counts.dtype, "; it must have an integer dtype");
  }
  if (counts.rank() > 1 || (counts.size() != 1 && counts.size() != extent)) {
    refuse("counts has shape ", counts.shape, "; it must be one count, or have shape ",
           Dims{extent});
  }
  if (counts.is_scalar() && counts.scalar_value().is_negative()) {
    refuse("counts is ", counts.scalar_value(), "; it must be 0 or more");
  }
}

// The counts, each held between 0 and `most`.
Value bounded(Computation& computation, const Array& counts, int64_t most) {
  const DType wide = counts.dtype == DType::uint64 ? DType::uint64 : DType::int64;
  const Value low = Computation::literal(ScalarValue::of(int64_t{0}));
  const Value high = Computation::argument(ScalarValue::of(most));
  return computation.clip(computation.cast(computation.input(counts, "counts"), wide), &low, &high);
}

template <class T>
T wait_for_sum(const Array& counts, DType dtype) {
  Computation computation;
  const Value count = bounded(computation, counts, INT64_MAX);
  T sum = 0;
  to_host(reduce(computation, count, {.axes = {}, .dtype = dtype}, nullptr),
          reinterpret_cast<std::byte*>(&sum));
  return sum;
}

void check_total(double estimate) {
  if (estimate >= k_too_long) {
    refuse("the sum of counts is 2^62 or more; no array is that long");
  }
}

// One count for each position of the axis, on the stream.
Array counts_for_each(const Array& counts, int64_t extent, Stream& stream) {
  return broadcast_to(counts.is_scalar() ? copy_to(counts, stream) : on_stream(counts, stream),
                      {extent});
}

int64_t total_of(const Array& counts, int64_t extent, Stream& stream) {
  if (counts.is_scalar()) {
    check_total(counts.scalar_value().to_double() * static_cast<double>(extent));
    return static_cast<int64_t>(counts.scalar_value().to_uint64() * extent);
  }
  stream.refuse_if_capturing("a repeat that waits for its length");
  const Array each = counts_for_each(counts, extent, stream);
  if (extent > 0) {
    // The wait for the sum reports it.
    check_not_negative(counts, k_complaint, Array::empty(stream, DType::int64, {0}));
  }
  // Only a sum too large for a double to hold exactly needs a second look.
  const auto estimate = wait_for_sum<double>(each, DType::float64);
  check_total(estimate);
  return estimate < 0x1p53 ? static_cast<int64_t>(estimate)
                           : wait_for_sum<int64_t>(each, DType::int64);
}

// Where each run ends. No count matters beyond `length`, and that keeps the sums from overflowing.
Array run_ends(const Array& counts, int64_t length) {
  Array ends = Array::empty(*counts.stream, DType::int64, counts.shape);
  Computation computation;
  store(computation, bounded(computation, counts, length), ends);
  scan(Reduction::sum, ends, nullptr, {}, &ends);
  return ends;
}

// One count for all, and exactly that much room: a copy of a broadcast view.
void repeat_evenly(const Array& x, int axis, const Array& output) {
  Array runs = output;
  runs.shape[axis] = output.shape[axis] / x.shape[axis];
  runs.shape.insert(axis, x.shape[axis]);
  runs.strides.insert(axis, runs.shape[axis + 1] * output.strides[axis]);
  assign(expand_dims(x, axis + 1), runs);
}

// Of what is repeated as one: all that a position of the axis holds in the later axes.
int64_t value_bytes(const Array& x, int axis) {
  return std::accumulate(x.shape.begin() + axis + 1, x.shape.end(), int64_t{item_size(x.dtype)},
                         std::multiplies());
}

bool needs_no_positions(const Array& x, int axis, const Array& output) {
  const int widest = output.device().properties().crossovers.widest_repeated_value;
  return widest > 0 && output.size() > 0 && x.is_row_major() && output.is_row_major() &&
         widest % value_bytes(output, axis) == 0;
}

Array repeat_to_length(const Array& x, const Array& counts, int axis, int64_t length,
                       bool are_counts_checked, const Array* into) {
  const NamedArrays inputs{{&x, "x"}, {&counts, "counts"}};
  Stream& stream = stream_for(into, inputs);
  const int64_t extent = x.shape[axis];
  const bool is_even = counts.is_scalar() && x.rank() < k_max_rank && extent > 0 &&
                       length % extent == 0 &&
                       counts.scalar_value().bits == static_cast<uint64_t>(length / extent);
  Dims shape = x.shape;
  shape[axis] = length;

  const bool has_counts_to_check = !counts.is_scalar() && extent > 0 && !are_counts_checked;
  const auto fill = [&](const Array& output) {
    if (is_even) {
      repeat_evenly(x, axis, output);
      return;
    }
    const Array ends = run_ends(counts_for_each(counts, extent, stream), length);
    if (has_counts_to_check) {
      check_not_negative(counts, k_complaint, output);
    }
    RunPositionsTask task{.ends = reinterpret_cast<const int64_t*>(ends.data()),
                          .run_count = extent,
                          .length = length};
    if (needs_no_positions(x, axis, output)) {
      task.values = x.data();
      task.value_bytes = static_cast<int>(value_bytes(output, axis));
      task.repeated = output.data();
      task.lines = output.size() * item_size(x.dtype) / task.value_bytes / length;
      submit(stream, task, {{&x, "x"}, {&ends, "ends"}}, {&output});
      return;
    }
    const Array positions = Array::empty(stream, DType::int64, {length});
    task.positions = reinterpret_cast<int64_t*>(positions.data());
    submit(stream, task, {{&ends, "ends"}}, {&positions});
    // Positions past the last run are out of range, and so read as 0.
    take(x, positions, axis, {}, &output);
  };
  Array result = produce(into, overlaps_any(into, inputs), stream, x.dtype, shape, fill);
  // Negative counts may be the very reason that there is nothing to repeat.
  if (length == 0 && has_counts_to_check) {
    check_not_negative(counts, k_complaint, into != nullptr ? *into : result);
  }
  return result;
}

}  // namespace

Array repeat(const Array& x, const Array& counts, int32_t axis, int64_t length) {
  axis = checked_axis(axis, x.rank());
  check_counts(counts, x.shape[axis]);
  if (length < k_infer_length) {
    refuse("length is ", length, "; it must be 0 or more, or -1 for the sum of the counts");
  }
  const bool infers_length = length == k_infer_length;
  if (infers_length) {
    length = total_of(counts, x.shape[axis], stream_for(nullptr, {{&x, "x"}, {&counts, "counts"}}));
  }
  return repeat_to_length(x, counts, axis, length, infers_length, nullptr);
}

void repeat_into(const Array& x, const Array& counts, int32_t axis, const Array& into) {
  axis = checked_axis(axis, x.rank());
  check_counts(counts, x.shape[axis]);
  repeat_to_length(x, counts, axis, axis < into.rank() ? into.shape[axis] : 1, false, &into);
}

}  // namespace weft::impl
