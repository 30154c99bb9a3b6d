#include "capi/ops/unique.hpp"

#include "capi/ops/create.hpp"
#include "capi/ops/destination.hpp"
#include "capi/ops/elementwise.hpp"
#include "capi/ops/histogram.hpp"
#include "capi/ops/index.hpp"
#include "capi/ops/integer_range.hpp"
#include "capi/ops/scan.hpp"
#include "capi/ops/select.hpp"
#include "capi/ops/sort_rows.hpp"
#include "capi/ops/top_k.hpp"
#include "capi/ops/transfer.hpp"
#include "capi/ops/views.hpp"

namespace weft::impl {
namespace {

// A table with a place for each value beats a sort while it is no longer than the array, and stays
// in the cache.
constexpr int64_t k_longest_table = int64_t{1} << 22U;
constexpr int64_t k_always_short_table = 256;
// So few elements are sorted in less time than the host takes to learn their range.
constexpr int64_t k_quickly_sorted_on_host = 4096;
constexpr int64_t k_quickly_sorted = int64_t{1} << 20U;
// From so many, a sample saves more time than it takes.
constexpr int64_t k_least_sampled = int64_t{1} << 20U;

Array positions_up_to(Stream& stream, int64_t count) {
  Array positions = Array::empty(stream, DType::int64, {count});
  fill_arange(int64_t{0}, int64_t{1}, positions);
  return positions;
}

Array elements_at(const Array& x, const Array& positions) {
  return take(x, positions, 0, {}, nullptr);
}

void put_at(Combine how, const Array& values, const Array& positions, const Array& into) {
  const std::array indices{&positions};
  scatter(how, values, indices, 0, {}, into);
}

// `op` of an integer array and a number, wrapping in int64, as `dtype`.
Array shifted(Op op, const Array& x, int64_t amount, DType dtype) {
  Computation computation;
  const Value wide = computation.cast(computation.input(x, "x"), DType::int64);
  const Value moved = computation.apply(op, wide, Computation::argument(ScalarValue::of(amount)));
  return evaluate(computation, computation.cast(moved, dtype), nullptr);
}

bool has_strays(const Array& table) {
  int64_t strays = 0;
  to_host(index(table, 0, -1), reinterpret_cast<std::byte*>(&strays));
  return strays != 0;
}

// Nothing if an element lies outside the range.
std::optional<UniqueResults> unique_by_table(const Array& x, IntegerRange range,
                                             UniqueParts<bool> wanted) {
  Stream& stream = *x.stream;
  const Array table = tally_range(x, range, wanted.counts);
  const Array present = nonzero(narrow(table, 0, 0, range.length), Places::flat);
  if (range.is_guess && has_strays(table)) {
    return std::nullopt;
  }
  UniqueResults results;
  if (wanted.values) {
    results.values = shifted(Op::add, present, range.least, x.dtype);
  }
  if (wanted.counts) {
    results.counts = elements_at(table, present);
  }
  if (!wanted.first && !wanted.inverse) {
    return results;
  }
  const Array offsets = shifted(Op::subtract, x, range.least, DType::int32);
  const Array by_offset = Array::empty(stream, DType::int64, {range.length});
  fill_with(ScalarValue::of(x.size()), by_offset);
  if (wanted.first) {
    put_at(Combine::min, positions_up_to(stream, x.size()), flattened(offsets), by_offset);
    results.first = elements_at(by_offset, present);
  }
  if (wanted.inverse) {
    put_at(Combine::set, positions_up_to(stream, present.size()), present, by_offset);
    results.inverse = elements_at(by_offset, offsets);
  }
  return results;
}

// Nothing if the elements are better sorted.
std::optional<UniqueResults> unique_of_integers(const Array& x, UniqueParts<bool> wanted) {
  const int64_t longest = std::clamp(x.size(), k_always_short_table, k_longest_table);
  if (const auto range = range_of_dtype(x.dtype, longest)) {
    return unique_by_table(x, *range, wanted);
  }
  if (x.size() <= (x.device().is_host() ? k_quickly_sorted_on_host : k_quickly_sorted)) {
    return std::nullopt;
  }
  if (x.size() >= k_least_sampled) {
    const auto guess = guess_range(x, longest);
    auto results = guess ? unique_by_table(x, *guess, wanted) : std::nullopt;
    if (results || !guess) {
      return results;
    }
  }
  const auto range = measure_range(x, longest);
  return range ? unique_by_table(x, *range, wanted) : std::nullopt;
}

// True at each element of a sorted array that is the first of its value.
Array run_heads(const Array& sorted) {
  const int64_t pairs = sorted.size() - 1;
  Array heads = Array::empty(*sorted.stream, DType::boolean, sorted.shape);
  fill_with(ScalarValue::of(true), narrow(heads, 0, 0, 1));
  const Array earlier = narrow(sorted, 0, 0, pairs);
  const Array later = narrow(sorted, 0, 1, pairs);
  Computation computation;
  const Value before = computation.input(earlier, "x");
  const Value differs = computation.apply(Op::not_equal, before, computation.input(later, "x"));
  // Only NaNs follow a NaN.
  const Value is_number = computation.apply(Op::equal, before, before);
  store(computation, computation.apply(Op::logical_and, differs, is_number),
        narrow(heads, 0, 1, pairs));
  return heads;
}

Array run_lengths(const Array& starts, int64_t total) {
  const int64_t last = starts.size() - 1;
  Array lengths = Array::empty(*starts.stream, DType::int64, starts.shape);
  const Array all_but_last = narrow(lengths, 0, 0, last);
  const Array only_last = narrow(lengths, 0, last, 1);
  binary(Op::subtract, narrow(starts, 0, 1, last), narrow(starts, 0, 0, last), &all_but_last);
  binary(Op::subtract, Array::scalar(ScalarValue::of(total), false), narrow(starts, 0, last, 1),
         &only_last);
  return lengths;
}

// For each element, the number of the run that it is in.
Array run_numbers(const Array& heads) {
  const int64_t others = heads.size() - 1;
  Array numbers = Array::empty(*heads.stream, DType::int64, heads.shape);
  fill_with(ScalarValue::of(false), narrow(numbers, 0, 0, 1));
  const Array rest = narrow(numbers, 0, 1, others);
  scan(Reduction::sum, narrow(heads, 0, 1, others), nullptr, {}, &rest);
  return numbers;
}

// The sort is stable, so each run starts with the element that was seen first.
UniqueResults unique_by_sorting(const Array& x, UniqueParts<bool> wanted) {
  const auto [sorted, order] = top_k(flattened(x), x.size(), 0, Direction::ascending, {},
                                     {.wanted = wanted.first || wanted.inverse});
  const Array heads = run_heads(sorted.value());
  UniqueResults results;
  if (wanted.values) {
    results.values = select(sorted.value(), heads);
  }
  if (wanted.first) {
    results.first = select(order.value(), heads);
  }
  if (wanted.counts) {
    results.counts = run_lengths(nonzero(heads, Places::flat), x.size());
  }
  if (wanted.inverse) {
    results.inverse = Array::empty(*x.stream, DType::int64, x.shape);
    put_at(Combine::set, run_numbers(heads), order.value(), flattened(*results.inverse));
  }
  return results;
}

}  // namespace

UniqueResults unique(const Array& x, UniqueParts<bool> wanted) {
  Stream& stream = *x.stream;
  stream.refuse_if_capturing("a call that waits for its result's length");
  if (x.size() == 0) {
    return {Array::empty(stream, x.dtype, {0}), Array::empty(stream, DType::int64, {0}),
            Array::empty(stream, DType::int64, x.shape), Array::empty(stream, DType::int64, {0})};
  }
  auto results = is_float(x.dtype) ? std::nullopt : unique_of_integers(x, wanted);
  return results ? *std::move(results) : unique_by_sorting(x, wanted);
}

}  // namespace weft::impl
