// Three methods are tried in turn. Integers of a short range are tallied in a direct-address table;
// many real elements of 4 or 8 bytes go into a hash table; all else, and what hashing gives up on,
// is sorted. The range is guessed from a sample, so a long array is usually read once.

#include "capi/ops/search/unique.hpp"

#include <bit>

#include "capi/ops/reduce/reduce.hpp"
#include "capi/ops/search/tuning.hpp"
#include "capi/ops/search/unique_ways.hpp"
#include "capi/ops/sort/sort_rows.hpp"

namespace weft::impl {
namespace {

using namespace search_tuning;

// Nothing if a table does not suit the elements.
std::optional<UniqueResults> unique_of_integers(const Array& x, UniqueParts<bool> wanted) {
  const int64_t longest = std::clamp(x.size(), k_always_short_table, k_longest_table);
  if (const auto range = range_of_dtype(x.dtype, longest)) {
    return unique_by_table(x, *range, wanted);
  }
  if (x.size() <= x.device().properties().crossovers.most_quickly_sorted) {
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

bool has_nan(const Array& x) {
  if (is_integral(x.dtype)) {
    return false;
  }
  Computation computation;
  const Value is_nan = computation.apply(Op::isnan, computation.input(x, "x"));
  bool found = false;
  to_host(
      reduce(computation, is_nan, {.reduction = Reduction::any, .axes = {}, .dtype = {}}, nullptr),
      reinterpret_cast<std::byte*>(&found));
  return found;
}

UniqueResults unique_of_row(const Array& x, UniqueParts<bool> wanted, NaNs nans) {
  if (item_size(x.dtype) >= 4 && !is_complex(x.dtype) &&
      x.size() >= x.device().properties().crossovers.least_hashed &&
      (nans == NaNs::together || !has_nan(x))) {
    const bool only_tallies = (wanted.first || wanted.counts) && !wanted.inverse;
    const uint64_t slots = std::min(x.size() / k_elements_per_slot,
                                    only_tallies ? k_most_tallied_slots : k_longest_table);
    if (auto results = unique_by_hashing(x, std::countr_zero(std::bit_floor(slots)), wanted)) {
      return *std::move(results);
    }
  }
  return unique_by_sorting(x, wanted, nans);
}

UniqueResults unique_by_best_way(const Array& x, UniqueParts<bool> wanted, NaNs nans) {
  if (auto results = is_integral(x.dtype) ? unique_of_integers(x, wanted) : std::nullopt) {
    return *std::move(results);
  }
  UniqueResults results = unique_of_row(flattened(x), wanted, nans);
  if (results.inverse) {
    results.inverse = reshape(*results.inverse, x.shape);
  }
  return results;
}

}  // namespace

UniqueResults unique(const Array& x, UniqueParts<bool> wanted, NaNs nans) {
  Stream& stream = *x.stream;
  stream.refuse_if_capturing("a call that waits for its result's length");
  if (x.size() == 0) {
    return {Array::empty(stream, x.dtype, {0}), Array::empty(stream, DType::int64, {0}),
            Array::empty(stream, DType::int64, x.shape), Array::empty(stream, DType::int64, {0})};
  }
  UniqueResults results;
  Call::current().compile_together([&] { results = unique_by_best_way(x, wanted, nans); });
  return results;
}

}  // namespace weft::impl
