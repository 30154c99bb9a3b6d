// Reporting a value that is out of range. See kernels/common/range_report.hpp.
#pragma once

#include "kernels/cuda/device/walk.cuh"

namespace weft::impl::device {

struct Finding {
  uint64_t complaint;
  uint64_t value_bits;
  uint64_t is_negative;
  int64_t extent;
};

struct RangeReport {
  uint64_t complaint;
  Finding* finding;
  unsigned long long* flag;
  uint64_t ticket;

  template <class Integer = int>
  WEFT_DEVICE_FUNCTION void raise(Integer value = 0, int64_t extent = 0) const {
    raise_bits(value, scalar::Signed<Integer> && static_cast<int64_t>(value) < 0, extent);
  }

  // Any number of threads may call it. The first to set the flag writes the finding.
  WEFT_DEVICE_FUNCTION void raise_bits(uint64_t value_bits, bool is_negative,
                                       int64_t extent) const {
    if (complaint == 0 || __ldcg(flag) == ticket || atomicExch(flag, ticket) == ticket) {
      return;
    }
    finding->value_bits = value_bits;
    finding->is_negative = is_negative ? 1 : 0;
    finding->extent = extent;
    __threadfence_system();
    finding->complaint = complaint;
  }
};

}  // namespace weft::impl::device
