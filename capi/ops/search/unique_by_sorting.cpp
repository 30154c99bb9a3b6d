// Sorts, sets a head flag where each run of equal elements starts, and compacts by the flags.

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/index/select.hpp"
#include "capi/ops/scan/scan.hpp"
#include "capi/ops/search/unique_ways.hpp"
#include "capi/ops/sort/top_k.hpp"

namespace weft::impl {
namespace {

// True at each element of a sorted array that is the first of its value.
Array run_heads(const Array& sorted, NaNs nans) {
  const int64_t pairs = sorted.size() - 1;
  Array heads = Array::empty(*sorted.stream, DType::boolean, sorted.shape);
  fill_with(ScalarValue::of(true), narrow(heads, 0, 0, 1));
  const Array earlier = narrow(sorted, 0, 0, pairs);
  const Array later = narrow(sorted, 0, 1, pairs);
  Computation computation;
  const Value before = computation.input(earlier, "x");
  Value differs = computation.apply(Op::not_equal, before, computation.input(later, "x"));
  if (nans == NaNs::together) {
    // Only NaNs follow a NaN.
    const Value is_number = computation.apply(Op::equal, before, before);
    differs = computation.apply(Op::logical_and, differs, is_number);
  }
  store(computation, differs, narrow(heads, 0, 1, pairs));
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

}  // namespace

// The sort is stable, so each run starts with the element that was seen first.
UniqueResults unique_by_sorting(const Array& x, UniqueParts<bool> wanted, NaNs nans) {
  const auto [sorted, order] =
      top_k(x, x.size(), 0, Direction::ascending, {}, {.wanted = wanted.first || wanted.inverse});
  const Array heads = run_heads(sorted.value(), nans);
  UniqueResults results;
  // Before those that wait for the count, so that its kernels are compiled beside the sort's.
  if (wanted.inverse) {
    results.inverse = Array::empty(*x.stream, DType::int64, x.shape);
    put_at(run_numbers(heads), order.value(), *results.inverse);
  }
  if (wanted.values) {
    results.values = select(sorted.value(), heads);
  }
  if (wanted.first) {
    results.first = select(order.value(), heads);
  }
  if (wanted.counts) {
    results.counts = run_lengths(nonzero(heads, Places::flat), x.size());
  }
  return results;
}

}  // namespace weft::impl
