#pragma once

#include "capi/entry/arguments.hpp"
#include "capi/ops/scan/scan.hpp"

namespace weft::impl {

inline constexpr uint64_t k_scan_flags =
    WEFT_SCAN_EXCLUSIVE | WEFT_SCAN_REVERSED | WEFT_SCAN_SKIP_NAN;

inline ScanRequest scan_arguments(int32_t axis, const WeftScanOptions* options,
                                  uint64_t allowed_flags = k_scan_flags) {
  const WeftScanOptions known = options_argument(options);
  check_flags(known.flags, allowed_flags, "options->flags");
  check_reserved(known.reserved);
  return {
      .axis = axis,
      .exclusive = (known.flags & WEFT_SCAN_EXCLUSIVE) != 0,
      .reversed = (known.flags & WEFT_SCAN_REVERSED) != 0,
      .skip_nan = (known.flags & WEFT_SCAN_SKIP_NAN) != 0,
      .dtype = dtype_option(known.dtype),
  };
}

}  // namespace weft::impl
