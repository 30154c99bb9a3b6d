// Histograms, as histogram.h describes them. `weights` may be null.
#pragma once

#include "capi/ops/core/computation.hpp"
#include "capi/ops/search/even_edges.hpp"
#include "capi/ops/search/integer_range.hpp"

namespace weft::impl {

Array histogram(const Array& x, EvenRange range, const Array* weights, const Array* into);
Array histogram(const Array& x, const Array& edges, const Array* weights, const Array* into);
Array bin_count(const Array& x, int64_t length, const Array* weights, const Array* into);

// For each value of the range, whether it occurs in `x`; or with `counting`, how often. If the
// range is a guess, one more total at the end tells of all other values.
Array tally_range(const Array& x, IntegerRange range, bool counting);

}  // namespace weft::impl
