// What the host and the kernels of scans both name.
#pragma once

#include "kernels/scalar/traits.hpp"

namespace weft::impl {

enum class ScanKind : uint8_t {
  inclusive,
  exclusive,
  linear,  // y[i] = factor[i] * y[i - 1] + value[i]
  totals,  // one result for each segment
};

// The results of a scan's program, which have one dtype. Only a linear scan has a factor, and it
// may have an initial value.
enum ScanRole : uint8_t { k_scan_value, k_scan_factor, k_scan_initial };

// The keys for which a RunsTask keeps one count.
inline constexpr int k_runs_tile = 4096;

}  // namespace weft::impl
