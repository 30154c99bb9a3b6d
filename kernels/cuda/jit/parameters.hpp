#pragma once

#include "kernels/common/range_report.hpp"
#include "kernels/common/tasks/elementwise.hpp"

namespace weft::impl::cuda {

// The parameters of a generated kernel: 64-bit words, appended in the order of its struct's fields.
// The add_ functions are named after the types in kernels/cuda/device/walk.cuh.
class Parameters {
 public:
  explicit Parameters(bool wide_index) : wide_index_(wide_index) {}

  void add(int64_t word) { words_.push_back(word); }
  void add_address(const void* data) { words_.push_back(reinterpret_cast<uintptr_t>(data)); }
  void add_operands(const Program& program, const Operands& operands);
  void add_report(const RangeReport& report);
  void add_divisor(int64_t value) { add_divisor(value, wide_index_); }
  // For a Divisor<int>.
  void add_narrow_divisor(int64_t value) { add_divisor(value, false); }
  // The axes from `first` up to `last`.
  void add_walk(const IterationSpace& space, int first, int last);
  void add_walk(const IterationSpace& space) { add_walk(space, 0, space.rank()); }

  SmallVector<uint64_t, 128>& words() { return words_; }

 private:
  void add_divisor(int64_t value, bool wide);

  bool wide_index_;
  SmallVector<uint64_t, 128> words_;
};

// Whether counts and offsets over `space`, and `more` axes if given, need 64 bits.
bool needs_wide_index(const IterationSpace& space, const IterationSpace* more = nullptr);

}  // namespace weft::impl::cuda
