#pragma once

#include "kernels/common/dims.hpp"
#include "kernels/common/dtype.hpp"

namespace weft::impl::fusion {

// The bytes of a strided array that is not empty, as far as it takes to tell whether two meet.
class Region {
 public:
  // `first` is where element (0, ..., 0) lies, in bytes from any origin.
  Region(int64_t first, DType dtype, const Dims& shape, const Dims& strides);

  // False only if no byte is shared.
  [[nodiscard]] bool may_overlap(const Region& other) const;
  // For a region whose elements all differ: true only if it has every byte of the other.
  [[nodiscard]] bool surely_covers(const Region& other) const;

 private:
  int64_t first_;
  int64_t size_;  // of an element
  int64_t low_;
  int64_t end_;
  int64_t pitch_ = 0;  // every element lies a multiple of this from the first
  int64_t count_ = 1;
};

}  // namespace weft::impl::fusion
