// The GPU's side of kernels/scalar/range_report.hpp.
#pragma once

#include "kernels/cuda/device/walk.cuh"
#include "kernels/scalar/range_report.hpp"

namespace weft::impl::cuda::device {

// Any number of threads may call it. The first to set the flag writes the finding.
WEFT_DEVICE_FUNCTION void raise_bits(const RangeReport& report, uint64_t value_bits,
                                     bool is_negative, int64_t extent) {
  auto* flag = reinterpret_cast<unsigned long long*>(report.slot.flag);
  if (!report || __ldcg(flag) == report.ticket ||
      atomicExch(flag, report.ticket) == report.ticket) {
    return;
  }
  Finding& finding = *report.slot.finding;
  finding.value_bits = value_bits;
  finding.is_negative = is_negative ? 1 : 0;
  finding.extent = extent;
  __threadfence_system();
  finding.complaint = report.complaint;
}

template <class Integer = int>
WEFT_DEVICE_FUNCTION void raise(const RangeReport& report, Integer value = 0, int64_t extent = 0) {
  raise_bits(report, value, scalar::Signed<Integer> && static_cast<int64_t>(value) < 0, extent);
}

}  // namespace weft::impl::cuda::device
