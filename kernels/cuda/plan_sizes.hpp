// Sizes that the plans of reductions and scans share.
#pragma once

#include <algorithm>
#include <bit>

#include "kernels/common/tasks.hpp"

namespace weft::impl::cuda {

// The size of the State of a fold in kernels/scalar/folds.hpp.
inline int fold_state_size(Fold fold, DType dtype, bool skip_nan) {
  if (fold == Fold::var || fold == Fold::std) {
    return 4 * item_size(dtype);
  }
  const bool has_counter =
      fold == Fold::argmin || fold == Fold::argmax || (fold == Fold::mean && skip_nan);
  return has_counter ? 16 : item_size(dtype);
}

inline int power_of_two_from(int64_t count, int most) {
  return static_cast<int>(
      std::bit_ceil(static_cast<uint64_t>(std::clamp<int64_t>(count, 1, most))));
}

}  // namespace weft::impl::cuda
