// How a task reports a value that is out of range, such as a bad index. The CPU throws at once. A
// GPU has long since returned to the caller, and leaves a Finding for a later wait to read.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

namespace weft::impl {

// Laid out as in kernels/cuda/device/range_report.cuh.
struct Finding {
  // Null while nothing is found. It lives for ever, and "{value}" and "{extent}" in it stand for
  // the fields below.
  const char* complaint = nullptr;
  uint64_t value_bits = 0;
  uint64_t is_negative = 0;
  int64_t extent = 0;

  [[nodiscard]] std::string text() const;
};

struct ReportSlot {
  Finding* finding = nullptr;
  uint64_t* flag = nullptr;  // in the device's own memory, where its kernels read it cheaply
};

struct RangeReport {
  const char* complaint = nullptr;  // as in Finding; null reports nothing
  ReportSlot slot{};
  // What the flag is set to. No two checks share one, so a slot's flag is never cleared.
  uint64_t ticket = 0;

  explicit operator bool() const { return complaint != nullptr; }
};

[[noreturn]] void fail_with(const Finding& finding);

template <class Integer>
Finding finding_of(const RangeReport& report, Integer value, int64_t extent) {
  return {report.complaint, static_cast<uint64_t>(value), std::cmp_less(value, 0), extent};
}

}  // namespace weft::impl
