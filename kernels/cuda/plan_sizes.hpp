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

// Whether the fold adds up integers of one or two bytes, cast last: see KernelSpec::fold_casts.
inline bool folds_narrow(const Program& program, Fold fold, bool skip_nan) {
  const Node& result = program.nodes[program.result];
  const bool adds_up =
      fold == Fold::sum || fold == Fold::mean || fold == Fold::var || fold == Fold::std;
  if (!adds_up || skip_nan || result.kind != NodeKind::cast) {
    return false;
  }
  const DType source = program.nodes[result.arguments[0]].dtype;
  return !is_float(source) && item_size(source) <= 2;
}

inline int power_of_two_from(int64_t count, int most) {
  return static_cast<int>(
      std::bit_ceil(static_cast<uint64_t>(std::clamp<int64_t>(count, 1, most))));
}

}  // namespace weft::impl::cuda
