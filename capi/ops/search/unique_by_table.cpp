// Tallies integers in a direct-address table, and lists the places that were hit. The table takes 1
// byte for each value in the range, or 8 with counts.

#include "capi/ops/core/create.hpp"
#include "capi/ops/core/elementwise.hpp"
#include "capi/ops/index/select.hpp"
#include "capi/ops/search/histogram.hpp"
#include "capi/ops/search/unique_ways.hpp"
#include "capi/ops/sort/sort_rows.hpp"

namespace weft::impl {
namespace {

Array positions_up_to(Stream& stream, int64_t count) {
  Array positions = Array::empty(stream, DType::int64, {count});
  fill_arange(int64_t{0}, int64_t{1}, positions);
  return positions;
}

// `op` of an integer array and a number, wrapping in int64, as `dtype`.
Array shifted(Op op, const Array& x, int64_t amount, DType dtype) {
  Computation computation;
  const Value wide = computation.cast(computation.input(x, "x"), DType::int64);
  const Value moved = computation.apply(op, wide, Computation::argument(ScalarValue::of(amount)));
  return evaluate(computation, computation.cast(moved, dtype), nullptr);
}

}  // namespace

std::optional<UniqueResults> unique_by_table(const Array& x, IntegerRange range,
                                             UniqueParts<bool> wanted) {
  Stream& stream = *x.stream;
  const Array table = tally_range(x, range, wanted.counts);
  const Array present = nonzero(narrow(table, 0, 0, range.length), Places::flat);
  if (range.is_guess && !ends_in_zero(table)) {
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
    const Array listed = flattened(offsets);
    scatter(Combine::min, positions_up_to(stream, x.size()), std::array{&listed}, 0, {}, by_offset);
    results.first = elements_at(by_offset, present);
  }
  if (wanted.inverse) {
    put_at(positions_up_to(stream, present.size()), present, by_offset);
    results.inverse = elements_at(by_offset, offsets);
  }
  return results;
}

}  // namespace weft::impl
