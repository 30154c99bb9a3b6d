#include "capi/fusion/planner/region.hpp"

#include <numeric>

namespace weft::impl::fusion {

Region::Region(int64_t first, DType dtype, const Dims& shape, const Dims& strides)
    : first_(first), size_(item_size(dtype)), low_(first), end_(first + size_) {
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] > 1 && strides[axis] != 0) {
      const int64_t step = strides[axis] * size_;
      (step < 0 ? low_ : end_) += step * (shape[axis] - 1);
      pitch_ = std::gcd(pitch_, step);
      count_ *= shape[axis];
    }
  }
}

bool Region::may_overlap(const Region& other) const {
  if (low_ >= other.end_ || other.low_ >= end_) {
    return false;
  }
  // The elements of one may fall in the gaps of the other, as those of x[0::2] and x[1::2] do.
  const int64_t pitch = std::gcd(pitch_, other.pitch_);
  const int64_t phase = pitch > 0 ? (((other.first_ - first_) % pitch) + pitch) % pitch : 0;
  return phase < size_ || pitch - phase < other.size_;
}

bool Region::surely_covers(const Region& other) const {
  return count_ * size_ == end_ - low_ && low_ <= other.low_ && other.end_ <= end_;
}

}  // namespace weft::impl::fusion
