#pragma once

#include <limits>
#include <span>

#include "kernels/common/tasks/scan.hpp"

namespace weft::impl::cpu {

// The places where segments start and end in a task's lines, in rising order. There may be none.
class Boundaries {
 public:
  static constexpr int64_t k_never = std::numeric_limits<int64_t>::max();

  // Fails with out_of_range if the task's offsets are bad.
  explicit Boundaries(const ScanTask& task);

  [[nodiscard]] int64_t count() const { return offsets_.count; }

  // k_never after the last.
  int64_t operator[](int64_t number) const {
    int64_t place = k_never;
    if (number < count()) {
      read(number, {&place, 1});
    }
    return place;
  }
  // Fills `places` with the boundaries from number `first` on. There must be so many.
  void read(int64_t first, std::span<int64_t> places) const;

  // The number of the first boundary beyond `place`.
  [[nodiscard]] int64_t first_after(int64_t place) const;
  // Where the segment that holds `place` starts.
  [[nodiscard]] int64_t start_of(int64_t place) const;

 private:
  SegmentOffsets offsets_;
  int64_t length_;
  void (*read_)(const std::byte* data, int64_t first, int64_t stride,
                std::span<int64_t> out) = nullptr;
};

}  // namespace weft::impl::cpu
