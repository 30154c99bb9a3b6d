#pragma once

#include <limits>

#include "kernels/common/scan_tasks.hpp"

namespace weft::impl::cpu {

// The places where a task's lines are cut into segments, in rising order. There may be none.
class Cuts {
 public:
  static constexpr int64_t k_never = std::numeric_limits<int64_t>::max();

  // Fails with out_of_range if the task's offsets are bad.
  explicit Cuts(const ScanTask& task);

  [[nodiscard]] int64_t count() const { return offsets_.count; }

  // k_never after the last.
  int64_t operator[](int64_t number) const {
    if (number >= count()) {
      return k_never;
    }
    return offsets_.mirrored ? length_ - stored(count() - 1 - number) : stored(number);
  }

  // The number of the first cut beyond `place`.
  [[nodiscard]] int64_t first_after(int64_t place) const;
  // Where the segment that holds `place` starts.
  [[nodiscard]] int64_t start_of(int64_t place) const;

 private:
  [[nodiscard]] int64_t stored(int64_t number) const {
    return read_(offsets_.operand.data, number * offsets_.stride);
  }

  SegmentOffsets offsets_;
  int64_t length_;
  int64_t (*read_)(const std::byte* data, int64_t index) = nullptr;
};

}  // namespace weft::impl::cpu
