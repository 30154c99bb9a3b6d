// Histograms, as histogram.h describes them. `weights` may be null.
#pragma once

#include "capi/ops/computation.hpp"
#include "capi/ops/even_edges.hpp"

namespace weft::impl {

Array histogram(const Array& x, EvenRange range, const Array* weights, const Array* into);
Array histogram(const Array& x, const Array& edges, const Array* weights, const Array* into);
Array bin_count(const Array& x, int64_t length, const Array* weights, const Array* into);

// For each of 0 to `length` - 1, whether it occurs in `x` once `least` is taken away; or with
// `counting`, how often. `x` has integers or bools, all in that range.
Array tally_offsets(const Array& x, int64_t least, int64_t length, bool counting);

}  // namespace weft::impl
